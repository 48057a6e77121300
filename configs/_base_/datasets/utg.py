# 336x252 keeps the 4:3 of UTG and YHG, and is whole in a ViT's 14-pixel patches.
resize = dict(type='Resize', scale=(336, 252), keep_ratio=False)
augmentation = [
    dict(type='RandomResize', scale=(336, 252), ratio_range=(0.7, 1.5), keep_ratio=False),
    dict(type='RandomRotate', prob=0.5, degree=30),
    dict(type='RandomCrop', crop_size=(252, 336)),
    dict(type='RandomFlip', prob=0.5),
    dict(type='PhotometricJitter'),
]

train_dataloader = dict(
    batch_size=8,
    num_workers=2,
    persistent_workers=True,
    sampler=dict(type='DefaultSampler', shuffle=True),
    dataset=dict(
        type='HandMaskDataset',
        data_root='data/UTG',
        split='train',
        pipeline=[
            dict(type='LoadImageFromFile'),
            dict(type='LoadHandMask'),
            *augmentation,
            dict(type='PackSegInputs'),
        ],
    ),
)

# These sets have no validation split, and nothing is chosen on the test split.
test_dataloader = dict(
    batch_size=8,
    num_workers=2,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(
        type='HandMaskDataset',
        data_root='data/UTG',
        split='test',
        test_mode=True,
        pipeline=[
            dict(type='LoadImageFromFile'),
            resize,
            dict(type='LoadHandMask'),
            dict(type='PackSegInputs'),
        ],
    ),
)
test_evaluator = dict(type='HandMaskMetric')
test_cfg = dict(type='TestLoop')
