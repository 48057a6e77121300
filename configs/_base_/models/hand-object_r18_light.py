# Sized for a CPU: a narrow pyramid without its finest level, and few proposals.
_base_ = './hand-object_r50_fpn.py'

model = dict(
    backbone=dict(name='resnet18.tv_in1k', out_indices=(2, 3, 4)),
    neck=dict(in_channels=[128, 256, 512], out_channels=64, num_outs=3),
    rpn_head=dict(
        in_channels=64,
        feat_channels=64,
        anchor_generator=dict(scales=[3, 6], strides=[8, 16, 32]),
    ),
    roi_head=dict(
        bbox_roi_extractor=dict(
            roi_layer=dict(sampling_ratio=2), out_channels=64, featmap_strides=[8, 16]
        ),
        bbox_head=dict(in_channels=64, fc_out_channels=256, reg_class_agnostic=True),
        attribute_head=dict(in_channels=64, hidden_channels=128),
    ),
    train_cfg=dict(
        rpn=dict(sampler=dict(num=128)),
        rpn_proposal=dict(nms_pre=200, max_per_img=128),
        rcnn=dict(sampler=dict(num=64)),
    ),
    test_cfg=dict(rpn=dict(nms_pre=200, max_per_img=100), rcnn=dict(score_thr=0.01)),
)
