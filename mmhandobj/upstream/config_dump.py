"""A Runner writes its config into the work directory, over any file of that name.

That may be the user's own config, or the record of how the checkpoints there were trained.
"""

from pathlib import Path

from mmengine.dist import master_only
from mmengine.runner import Runner

from ..io.atomic import replacing

_HEADING = b"# The full config of this folder's run.\n"


def _is_outdated(dump: Path, config: Path) -> bool:
    """Whether an attempt that saved no checkpoint left it."""
    ours = dump.read_bytes().startswith(_HEADING) and dump.resolve() != config.resolve()
    return ours and not any(dump.parent.glob('*.pth'))


def apply() -> None:
    @master_only
    def dump_config(runner: Runner) -> None:
        config = Path(runner.cfg.filename or f'{runner.timestamp}.py')
        dump = Path(runner.work_dir, config.stem + '.py')
        if not dump.exists() or _is_outdated(dump, config):
            with replacing(dump) as file:
                file.write(_HEADING + runner.cfg.pretty_text.encode())

    Runner.dump_config = dump_config
