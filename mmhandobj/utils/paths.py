"""Where the shipped configs and weights are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
WEIGHTS_DIR = _PACKAGE / 'weights'

# Inside the package in a wheel, beside it in a checkout.
CONFIG_DIR = (_PACKAGE / '.mim' if (_PACKAGE / '.mim').is_dir() else _PACKAGE.parent) / 'configs'
