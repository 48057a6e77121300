# Pipelines for frames of any size and shape, with the strong augmentation of the zoo's recipes.
load_image, pack = dict(type='LoadImageFromFile'), dict(type='PackSegInputs')
load_mask, load_pseudo_label = dict(type='LoadHandMask'), dict(type='LoadPseudoLabel')
resize = dict(type='ResizeToArea', pixels=352 * 256, multiple=32)
warp = dict(type='RandomWarp', size=(352, 256), zoom=(0.75, 2.0), any_turn_prob=0.2)
jitter = dict(type='PhotometricJitter', hue=0.05, grey_prob=0.1, cast=0.5)
labelled = dict(
    type='HandMaskDataset', split='train', pipeline=[load_image, load_mask, warp, jitter, pack]
)
unlabelled = dict(
    type='TargetImageDataset',
    label_pipeline=[load_image, resize, pack],
    pipeline=[load_image, load_pseudo_label, warp, jitter, pack],
)

train_dataloader = dict(
    batch_size=8, num_workers=0, sampler=dict(type='DefaultSampler', shuffle=True)
)
test_dataloader = dict(
    batch_size=1,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(
        type='HandMaskDataset',
        data_root='data/Yale_Human_Grasp',
        split='test',
        test_mode=True,
        pipeline=[load_image, resize, load_mask, pack],
    ),
)
test_evaluator = dict(type='HandMaskMetric')
test_cfg = dict(type='TestLoop')
