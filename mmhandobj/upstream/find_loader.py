"""mmengine and mmcv look for mmcv's ops with `pkgutil.find_loader`, which Python 3.14 removed."""

import importlib.util
import pkgutil
from types import SimpleNamespace

from mmcv.utils import ext_loader
from mmengine.utils.dl_utils import misc


def apply() -> None:
    if hasattr(pkgutil, 'find_loader'):
        return
    # Both only compare the answer with None. The real `pkgutil` is left as it is.
    for module in (misc, ext_loader):
        module.pkgutil = SimpleNamespace(find_loader=importlib.util.find_spec)
