# Larger, and in whole 14-pixel patches.
_base_ = './any_frames.py'

resize = dict(_base_.resize, pixels=420 * 308, multiple=14)
warp = dict(_base_.warp, size=(392, 294))
labelled = dict(pipeline=[_base_.load_image, _base_.load_mask, warp, _base_.jitter, _base_.pack])
unlabelled = dict(
    label_pipeline=[_base_.load_image, resize, _base_.pack],
    pipeline=[_base_.load_image, _base_.load_pseudo_label, warp, _base_.jitter, _base_.pack],
)
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_mask, _base_.pack])
)
