# Dropout where the UMA paper puts it: after each residual conv unit of the decoder.
model = dict(
    type='BayesianSegmentor',
    data_preprocessor=dict(
        type='SegDataPreProcessor',
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        size=(256, 256),
    ),
    backbone=dict(type='TimmFeatures', name='resnet101.tv_in1k', out_indices=(1, 2, 3, 4)),
    decode_head=dict(type='RefineNetHead', in_channels=(256, 512, 1024, 2048), rcu_dropout=0.5),
    shape_prior=dict(type='HandShapePrior', channels=64, loss_weight=1.0),
    samples=10,
)
