_base_ = [
    'mmdet::_base_/models/retinanet_r50_fpn.py',
    '../_base_/det_runtime.py',
]

model = dict(
    backbone=dict(depth=18, base_channels=16, frozen_stages=-1, norm_eval=False, init_cfg=None),
    neck=dict(in_channels=[16, 32, 64, 128], out_channels=32, num_outs=3),
    bbox_head=dict(
        num_classes=1,
        in_channels=32,
        feat_channels=32,
        stacked_convs=1,
        anchor_generator=dict(strides=[8, 16, 32]),
    ),
)
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=12)
optim_wrapper = dict(type='AmpOptimWrapper', optimizer=dict(type='AdamW', lr=3e-3))
param_scheduler = [dict(type='CosineAnnealingLR', convert_to_iter_based=True)]
default_hooks = dict(checkpoint=dict(by_epoch=True, interval=1))
log_processor = dict(by_epoch=True)

dataset = dict(
    type='CocoDataset', data_root='work_dirs/demo/data/source', metainfo=dict(classes=('hand',))
)
train_dataloader = dict(
    batch_size=8,
    sampler=dict(type='DefaultSampler', shuffle=True),
    dataset=dict(
        **dataset,
        ann_file='train.json',
        data_prefix=dict(img='train'),
        pipeline=[
            dict(type='LoadImageFromFile'),
            dict(type='LoadAnnotations'),
            dict(type='BackgroundMixUp', backgrounds='work_dirs/demo/data/backgrounds'),
            dict(type='RandomFlip', prob=0.5),
            dict(type='PackDetInputs'),
        ],
    ),
)
test_dataloader = dict(
    batch_size=8,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(
        **dataset,
        ann_file='test.json',
        data_prefix=dict(img='test'),
        test_mode=True,
        pipeline=[
            dict(type='LoadImageFromFile'),
            dict(type='Resize', scale_factor=1.0),
            dict(type='PackDetInputs'),
        ],
    ),
)
test_evaluator = dict(type='CocoMetric', ann_file='work_dirs/demo/data/source/test.json')
test_cfg = dict(type='TestLoop')
