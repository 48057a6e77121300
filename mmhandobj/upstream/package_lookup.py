"""`_base_ = 'mmdet::...'` finds packages through `pkg_resources`, which setuptools removed."""

import importlib.util
from pathlib import Path

import mmengine.config.config
import mmengine.hub.hub
import mmengine.utils
from mmengine.config.utils import MODULE2PACKAGE
from mmengine.utils import package_utils

_MODULE_OF_PACKAGE = {package: module for module, package in MODULE2PACKAGE.items()}


def _init_file(package: str) -> str | None:
    spec = importlib.util.find_spec(_MODULE_OF_PACKAGE.get(package, package))
    return spec.origin if spec else None


def is_installed(package: str) -> bool:
    return _init_file(package) is not None


def get_installed_path(package: str) -> str:
    init_file = _init_file(package)
    if init_file is None:
        raise ModuleNotFoundError(f'{package} is not installed')
    return str(Path(init_file).parent)


def apply() -> None:
    if importlib.util.find_spec('pkg_resources') is not None:
        return
    for module in (package_utils, mmengine.utils, mmengine.config.config, mmengine.hub.hub):
        vars(module).update(is_installed=is_installed, get_installed_path=get_installed_path)
