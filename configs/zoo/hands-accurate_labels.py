# The first step to `hands-accurate`: all the labels that there are, less `visor`.
_base_ = [
    '../_base_/models/adapters_dinov2-s.py',
    '../_base_/datasets/any_frames_vit.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
    '../_base_/datasets/zoo_labels.py',
]

train_dataloader = dict(
    batch_size=16,
    num_workers=3,
    persistent_workers=True,
    dataset=dict(
        type='ConcatDataset',
        datasets=[dict(part, pipeline=_base_.labelled.pipeline) for part in _base_.labelled_sets],
    ),
)
train_cfg = dict(max_epochs=8)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.08)))
