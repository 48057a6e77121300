"""Keeping the console to the lines that users follow. The log file still gets everything."""

import logging
import re
import sys

from mmengine.logging import MMLogger

_ROUTINE_MESSAGES = re.compile(
    r'\s*-+\nSystem environment|Config:|Hooks will be executed|paramwise_options|Exp name:'
    r'|Distributed training is not used|"(FileClient|HardDiskBackend)"|`save_param_scheduler`'
)


class _CurrentStdout:
    """Follows `sys.stdout`, which a progress bar replaces so that lines appear above it."""

    def write(self, text: str) -> int:
        return sys.stdout.write(text)

    def flush(self) -> None:
        sys.stdout.flush()


def shorten_console(logger: MMLogger) -> None:
    """Keeps the dumps of the config, environment, hooks and optimiser off the console."""
    for handler in logger.handlers:
        if type(handler) is logging.StreamHandler:
            handler.addFilter(lambda record: not _ROUTINE_MESSAGES.match(record.getMessage()))
            handler.stream = _CurrentStdout()
    logger.info(f'The full log, with the config and the environment: {logger.log_file}')
