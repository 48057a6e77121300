# A small network on the same labels, with `hands-accurate` labelling the unlabelled frames.
_base_ = [
    '../_base_/models/light_convnext-atto.py',
    '../_base_/datasets/any_frames.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
    '../_base_/datasets/zoo_labels.py',
]

model = dict(adaptation=dict(dice_weight=1.0))
train_dataloader = dict(
    batch_size=32,
    num_workers=6,
    persistent_workers=True,
    dataset=dict(
        type='ConcatDataset',
        datasets=[
            *(dict(part, pipeline=_base_.labelled.pipeline) for part in _base_.labelled_sets),
            dict(_base_.unlabelled, **_base_.unlabelled_set),
        ],
    ),
)
views = dict(scales=(0.75, 1.0, 1.25), flip=True)
custom_hooks = [dict(type='UMAHook', tolerance=0, teacher='hands-accurate', views=views)]
train_cfg = dict(max_epochs=20)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.1)))
