"""The entry point of the `mmhandobj` command.

It lies outside the package, whose import loads torch and OpenMMLab to register the components.
`--help`, `--version` and a mistyped command are answered here, without that wait.
"""

import argparse
from collections.abc import Sequence
from importlib.metadata import version

# Each is a module of `mmhandobj.cli`.
COMMANDS = {
    'track': 'write when each hand was in view and what it touched',
    'predict': 'write masks or boxes for images and videos',
    'adapt': 'adapt a model to your own video, with few labels or none',
    'export': 'write a model as ONNX or as safetensors',
    'train': 'train or adapt a model from a config',
    'test': "score a checkpoint on a config's test set",
    'study': 'run configs over seeds, and write tables and plots',
    'browse': 'draw what the training pipeline of a config yields',
    'frames': 'save the frames of videos as images',
    'backgrounds': 'keep the frames without hands, for BackgroundMixUp',
    'split': 'split a COCO file into a labelled and an unlabelled part',
    'fetch': 'download the UTG and YHG hand masks',
    'convert': "convert the weights of the papers' authors",
    'benchmark': 'time this project beside its peers',
    'demo': 'run both methods on synthetic data',
}


def chosen_command(argv: Sequence[str] | None) -> tuple[str, list[str]]:
    """The subcommand's name, and the arguments that are left for it."""
    parser = argparse.ArgumentParser(
        prog='mmhandobj',
        description='Hands in first-person video.',
        epilog="Run 'mmhandobj COMMAND --help' for the options of a command.",
    )
    parser.add_argument('--version', action='version', version=f'%(prog)s {version("mmhandobj")}')
    subparsers = parser.add_subparsers(dest='command', required=True, metavar='COMMAND')
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary, add_help=False)
    args, rest = parser.parse_known_args(argv)
    return args.command, rest


def main() -> None:
    chosen_command(None)
    from mmhandobj import cli

    cli.main()
