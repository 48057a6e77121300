"""Every patch to third-party code: one file a fault, each inert where its fault is absent."""

from . import opencv_libgl

# Before the rest, which import cv2 through mmengine.
opencv_libgl.apply()

from . import (  # noqa: E402
    box_precision,
    checkpoint_config,
    checkpoint_pickle,
    checkpoint_saving,
    config_dump,
    config_scope,
    cpu_amp,
    cpu_ddp,
    image_loading,
    mmcv_ext,
    package_lookup,
    resume_replay,
    score_file,
)

mmcv_ext.apply()
package_lookup.apply()
config_scope.apply()
config_dump.apply()
checkpoint_pickle.apply()
checkpoint_config.apply()
checkpoint_saving.apply()
resume_replay.apply()
score_file.apply()
image_loading.apply()
cpu_amp.apply()
cpu_ddp.apply()
box_precision.apply()
