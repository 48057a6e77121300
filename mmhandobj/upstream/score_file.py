"""Every rank writes a test's scores to the same JSON file at once, which can garble it."""

from mmengine.dist import master_only
from mmengine.hooks import logger_hook


def apply() -> None:
    logger_hook.dump = master_only(logger_hook.dump)
