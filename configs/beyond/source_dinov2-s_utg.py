_base_ = [
    '../_base_/models/adapters_dinov2-s.py',
    '../_base_/datasets/any_frames_vit.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

train_dataloader = dict(dataset=dict(_base_.labelled, data_root='data/UTG'))
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.05)))
