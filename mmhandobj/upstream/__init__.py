"""Patches that turn a third party's crash into its documented behaviour, one file for each.

They apply to the whole process, so none may change anything that worked without it. This package's
own policies, such as atomic saves, belong in `engine.SafeRunner`.
"""

from . import opencv_libgl

# Before the rest, which import cv2 through mmengine.
opencv_libgl.apply()

from . import (  # noqa: E402
    checkpoint_pickle,
    config_scope,
    cpu_amp,
    cpu_ddp,
    find_loader,
    mmcv_ext,
    package_lookup,
)

mmcv_ext.apply()
find_loader.apply()
package_lookup.apply()
config_scope.apply()
checkpoint_pickle.apply()
cpu_amp.apply()
cpu_ddp.apply()

# After the rest, without which mmdet does not import.
from . import erasing_box_type, mix_dataset_check  # noqa: E402

erasing_box_type.apply()
mix_dataset_check.apply()
