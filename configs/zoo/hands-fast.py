# A small network on the same data, with `hands-accurate` labelling the frames that have no masks.
_base_ = [
    '../_base_/models/light_mobilenetv3.py',
    '../_base_/datasets/any_frames.py',
    '../_base_/datasets/zoo_frames.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

model = dict(adaptation=dict(dice_weight=1.0, dice_smoothing=2000))
# Smaller crops, so that it trains on one CPU core.
model['data_preprocessor'] = dict(size=(224, 288))
_base_.labelled.pipeline[2].update(size=(288, 224), zoom=(0.8, 2.0))
_base_.unlabelled.pipeline[2].update(size=(288, 224), zoom=(0.7, 1.7))
# The kitchen frames count twice.
taught = dict(_base_.unlabelled, images=[_base_.egtea, _base_.egtea, _base_.coco, _base_.surgery])
train_dataloader = dict(
    dataset=dict(
        type='ConcatDataset',
        datasets=[
            *(dict(part, pipeline=_base_.labelled.pipeline) for part in _base_.labelled_sets),
            taught,
        ],
    )
)
rule = dict(threshold=0.35)
custom_hooks = [dict(type='UMAHook', rule=rule, tolerance=0, teacher='hands-accurate')]
train_cfg = dict(max_epochs=11)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.15)))
