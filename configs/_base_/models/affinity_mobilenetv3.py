model = dict(
    type='AffinityDetector',
    data_preprocessor=dict(
        type='DetDataPreprocessor',
        mean=[123.675, 116.28, 103.53],
        std=[58.395, 57.12, 57.375],
        bgr_to_rgb=True,
        pad_size_divisor=32,
    ),
    backbone=dict(
        type='TimmFeatures', name='mobilenetv3_large_100.ra_in1k', out_indices=(1, 2, 3, 4)
    ),
    bbox_head=dict(type='AffinityHead', in_channels=(112, 960), channels=96),
    decode_head=dict(
        type='mmseg.LightHead', in_channels=(24, 40, 112, 960), channels=32, dropout_ratio=0.05
    ),
    test_cfg=dict(holding_weight=0.4, free_hand_odds=2.5),
)
