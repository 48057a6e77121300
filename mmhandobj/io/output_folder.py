"""The folder that a command writes to: one run at a time, and never two runs' results mixed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..structures.format_version import FORMAT_VERSION
from ..utils.errors import InputError
from ..utils.version import package_version
from .atomic import remove_partial_files
from .text import parsing, read_json, write_json

_LOCK, _CHECKSUM = '.lock', '_sha256'


def require_empty(folder: Path) -> None:
    # A run that was killed in its first write leaves only its lock and a hidden partial file.
    if folder.exists() and (
        not folder.is_dir()
        or any(entry.suffix != '.partial' and entry.name != _LOCK for entry in folder.iterdir())
    ):
        raise InputError(f'{folder}: exists and is not empty; choose another place, or remove it')


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it. A killed run's lock ends with it."""
    if not folder.is_dir():
        require_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f'{folder}: another run is writing there; choose another folder') from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release
            (folder / _LOCK).unlink()
        lock.release()


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """Locks a folder that must be new or empty."""
    with locked(folder):
        require_empty(folder)
        yield


def _changed_setting(stored: dict, settings: dict) -> str | None:
    """The name of the first setting that differs."""
    for key in stored | settings:
        if key + _CHECKSUM in stored and key + _CHECKSUM in settings:
            continue  # the content counts, so a file may have been moved
        # Version 0.1.0 kept no checksums, and the options that it lacked were off.
        if key not in stored and (key.endswith(_CHECKSUM) or not settings[key]):
            continue
        if stored.get(key) != settings.get(key):
            return key.removesuffix(_CHECKSUM)
    return None


def refusal_to_resume(out: Path, changed: str) -> InputError:
    return InputError(f'{out}: its run had another {changed}, so it cannot be resumed')


@contextmanager
def open_run(out: Path, settings: dict, resume: bool) -> Iterator[None]:
    """Locks a new folder and saves the settings there, or checks that its run had the same.

    A setting `x` is not compared if there is an `x_sha256`.
    """
    file, settings = out / 'run.json', dict(format_version=FORMAT_VERSION, **settings)
    with locked(out):
        if not file.is_file():
            require_empty(out)
            write_json(file, dict(settings, version=package_version()))
        elif not resume:
            raise InputError(
                f'{out}: is not empty; choose another --out, or add --resume to continue'
            )
        else:
            with parsing(file):
                stored = dict(read_json(file))
            stored.pop('version', None)  # `format_version` says whether releases fit together
            if changed := _changed_setting(stored, settings):
                raise refusal_to_resume(out, changed)
            if 'model' + _CHECKSUM not in stored:
                note = 'its run kept no checksums, so only names of files are compared'
                print(f'note: {out}: {note}', file=sys.stderr)
        remove_partial_files(out)
        yield
