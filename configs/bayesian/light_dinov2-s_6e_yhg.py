_base_ = [
    '../_base_/models/light_dinov2-s.py',
    '../_base_/datasets/yhg.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.015)))
