# The large teacher of `distilled_r18_surgery.py`. It learns from the same few labels.
_base_ = './supervised_r18_surgery.py'

# The hands are large, so one map at stride 14 is enough.
model = dict(
    data_preprocessor=dict(pad_size_divisor=14),
    backbone=dict(
        name='vit_small_patch14_dinov2.lvd142m',
        out_indices=(11,),
        img_size=(294, 392),
        dynamic_img_size=True,
        low_rank=16,
        frozen=[],
    ),
    neck=dict(
        _delete_=True,
        type='ChannelMapper',
        in_channels=[384],
        out_channels=96,
        norm_cfg=dict(type='GN', num_groups=8),
    ),
    rpn_head=dict(
        in_channels=96,
        feat_channels=96,
        anchor_generator=dict(scales=[3, 6, 10], strides=[14], center_offset=0.5),
    ),
    roi_head=dict(
        bbox_roi_extractor=dict(out_channels=96, featmap_strides=[14]),
        bbox_head=dict(in_channels=96),
    ),
)
train_dataloader = dict(
    batch_size=4,
    dataset=dict(pipeline=[*_base_.geometry, dict(type='PhotometricJitter'), _base_.pack]),
)
train_cfg = dict(max_iters=250)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.3)))
