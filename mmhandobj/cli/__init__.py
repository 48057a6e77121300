"""The `mmhandobj` command. Each module here is a subcommand, with `add_arguments` and `run`."""

import argparse
import gc
import importlib
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from torch import distributed

from mmhandobj_launcher import chosen_command

from ..checkpoints import plain_data_only
from ..utils.allocator import reuse_freed_memory
from ..utils.device import default_device
from ..utils.errors import InputError


def _drop_unwritable_output() -> None:
    """Otherwise Python would try again at exit, and print its own error after ours."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _leave_process_group() -> None:
    """Otherwise a thread of the group may outlive Python, and abort a run that has succeeded."""
    if distributed.is_available() and distributed.is_initialized():
        gc.collect()  # a runner is in a reference cycle, and its model holds the group
        distributed.destroy_process_group()


def main(argv: Sequence[str] | None = None) -> None:
    # Otherwise each garbage collection would scan the million objects that the imports made.
    gc.freeze()
    name, arguments = chosen_command(argv)
    command = importlib.import_module(f'.{name}', __name__)
    parser = argparse.ArgumentParser(prog=f'mmhandobj {name}', description=command.__doc__)
    command.add_arguments(parser)
    args = parser.parse_args(arguments)
    # A shell leaves the ~ of `--out=~/masks` alone.
    paths = {key: path.expanduser() for key, path in vars(args).items() if isinstance(path, Path)}
    vars(args).update(paths)
    reuse_freed_memory()
    logging.raiseExceptions = False  # on a full disk, each log line would print a traceback
    warnings.filterwarnings('ignore', '``build_loss``')  # mmseg's, about its own call
    try:
        with default_device(vars(args).get('device')), plain_data_only():
            command.run(args)
        sys.stdout.flush()  # it may be a log file on a full disk
    except KeyboardInterrupt:
        sys.exit(130)
    except (InputError, OSError) as error:
        _drop_unwritable_output()
        # An error from a loader worker arrives with its traceback in the message.
        message = str(error).strip().splitlines()[-1]
        sys.exit('error: ' + message.removeprefix(f'{InputError.__module__}.InputError: '))
    finally:
        _leave_process_group()
