"""`_base_ = 'package::...'` and `list_models` know a fixed list of packages. This adds ours."""

from mmengine.config import Config
from mmengine.config.utils import MODULE2PACKAGE

from ..utils.paths import CONFIG_DIR

PREFIX = 'mmhandobj::'


def apply() -> None:
    MODULE2PACKAGE['mmhandobj'] = 'mmhandobj'
    locate = Config._get_cfg_path

    def locate_base(base: str, including_file: str) -> tuple[str, str | None]:
        if base.startswith(PREFIX):
            # No scope: our components live in mmseg's and mmdet's registries.
            return str(CONFIG_DIR / base.removeprefix(PREFIX)), None
        return locate(base, including_file)

    Config._get_cfg_path = staticmethod(locate_base)
