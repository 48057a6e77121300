"""The folder that a command writes to."""

from pathlib import Path

from ..structures.format_version import FORMAT_VERSION
from ..utils.errors import InputError
from .atomic import remove_partial_files
from .text import read_json, write_json


def require_empty(folder: Path) -> None:
    # A run that was killed in its first write leaves only a hidden partial file.
    if folder.exists() and (
        not folder.is_dir() or any(entry.suffix != '.partial' for entry in folder.iterdir())
    ):
        raise InputError(f'{folder}: exists and is not empty; choose another place, or remove it')


def open_run(out: Path, settings: dict, resume: bool) -> None:
    """Claims a new folder, or checks that the run in it had these settings."""
    file, settings = out / 'run.json', dict(format_version=FORMAT_VERSION, **settings)
    if not file.is_file():
        require_empty(out)
        write_json(file, settings)
    elif not resume:
        raise InputError(f'{out}: is not empty; choose another --out, or add --resume to continue')
    elif changed := [key for key, value in read_json(file).items() if settings.get(key) != value]:
        raise InputError(f'{out}: its run had another {changed[0]}, so it cannot be resumed')
    remove_partial_files(out)
