"""The `mmhandobj` command. Each module here is a subcommand, with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence

from ..errors import InputError
from . import backgrounds, browse, convert, demo, fetch, frames, predict, split, study, test, train

COMMANDS = (train, test, predict, backgrounds, frames, split, browse, convert, study, fetch, demo)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog='mmhandobj', description='Hands in first-person video.')
    subparsers = parser.add_subparsers(required=True, metavar='COMMAND')
    for command in COMMANDS:
        name = command.__name__.rpartition('.')[2]
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        # An error from a loader worker arrives with its traceback in the message.
        message = str(error).strip().splitlines()[-1]
        sys.exit(f'error: {message.removeprefix("mmhandobj.errors.InputError: ")}')
