_base_ = [
    '../_base_/models/light_r18.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

model = dict(
    data_preprocessor=dict(size=(96, 128)),
    backbone=dict(name='resnet10t', pretrained=False, channels=(16, 32, 64, 128), stem_width=16),
    decode_head=dict(in_channels=(16, 32, 64, 128), channels=24),
    shape_prior=dict(channels=8),
)
train_cfg = dict(max_epochs=12)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=1)))

load_image, pack = dict(type='LoadImageFromFile'), dict(type='PackSegInputs')
flip = dict(type='RandomFlip', prob=0.5)
train_dataloader = dict(
    batch_size=8,
    sampler=dict(type='DefaultSampler', shuffle=True),
    dataset=dict(
        type='HandMaskDataset',
        data_root='work_dirs/demo/data/source',
        split='train',
        pipeline=[load_image, dict(type='LoadHandMask'), flip, pack],
    ),
)
test_dataloader = dict(
    batch_size=8,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(
        type='HandMaskDataset',
        data_root='work_dirs/demo/data/source',
        split='test',
        test_mode=True,
        pipeline=[load_image, dict(type='LoadHandMask'), pack],
    ),
)
test_evaluator = dict(type='HandMaskMetric')
test_cfg = dict(type='TestLoop')
