# DINOv2-S stays as it was pretrained, so a published model needs only its adapters and heads.
_base_ = './affinity_mobilenetv3.py'

model = dict(
    data_preprocessor=dict(pad_size_divisor=14),
    backbone=dict(
        name='vit_small_patch14_dinov2.lvd142m',
        out_indices=(5, 8, 11),
        img_size=(294, 392),
        dynamic_img_size=True,
        low_rank=16,
        detail_channels=24,
    ),
    bbox_head=dict(in_channels=(384, 384), channels=128),
    decode_head=dict(in_channels=(24, 384, 384, 384), upsample=(1, 2, 1, 1), channels=48),
)
