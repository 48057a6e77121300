# Larger, and in whole 14-pixel patches.
_base_ = './any_frames.py'

_base_.labelled.pipeline[2].size = _base_.unlabelled.pipeline[2].size = (392, 294)
_base_.unlabelled.label_pipeline[1].update(pixels=420 * 308, multiple=14)
_base_.test_dataloader.dataset.pipeline[1].update(pixels=420 * 308, multiple=14)
