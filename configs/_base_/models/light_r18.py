model = dict(
    type='BayesianSegmentor',
    data_preprocessor=dict(
        type='SegDataPreProcessor',
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        size=(252, 336),
    ),
    backbone=dict(type='TimmFeatures', name='resnet18.tv_in1k', out_indices=(1, 2, 3, 4)),
    decode_head=dict(
        type='LightHead',
        in_channels=(64, 128, 256, 512),
        channels=48,
        dropout_ratio=0.2,
        loss_decode=dict(type='HandMaskLoss', dice_weight=1.0),
    ),
    shape_prior=dict(type='HandShapePrior', channels=32, loss_weight=0.01),
)
