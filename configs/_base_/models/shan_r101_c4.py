# The network of Shan et al., as their released weights need it.
_base_ = 'mmdet::_base_/models/faster-rcnn_r50-caffe-c4.py'

nms = dict(type='nms', offset=1)
model = dict(
    type='HandObjectDetector',
    data_preprocessor=dict(mean=[102.9801, 115.9465, 122.7717], pad_size_divisor=1),
    backbone=dict(
        _delete_=True,
        type='CaffeResNet',
        depth=101,
        num_stages=3,
        strides=(1, 2, 2),
        dilations=(1, 1, 1),
        out_indices=(2,),
        frozen_stages=1,
        norm_cfg=dict(type='BN', requires_grad=False),
    ),
    rpn_head=dict(
        type='BatchedRPNHead',
        feat_channels=512,
        anchor_generator=dict(type='CaffeAnchorGenerator', scales=[8, 16, 32, 64]),
        bbox_coder=dict(type='CaffeBoxCoder'),
        loss_bbox=dict(type='SmoothL1Loss', beta=1 / 9),
    ),
    roi_head=dict(
        type='HandObjectRoIHead',
        as_released=True,
        link_score_thr=0.1,
        shared_head=dict(depth=101, init_cfg=None),
        bbox_roi_extractor=dict(roi_layer=dict(output_size=7, aligned=False)),
        bbox_head=dict(
            num_classes=2,
            roi_feat_size=4,
            bbox_coder=dict(type='CaffeBoxCoder'),
            loss_bbox=dict(type='SmoothL1Loss', beta=1.0),
        ),
        attribute_head=dict(type='HandAttributeHead', in_channels=2048),
    ),
    train_cfg=dict(
        rpn_proposal=dict(nms_pre=12000, max_per_img=2000, nms=nms, min_bbox_size=-1),
        rcnn=dict(sampler=dict(num=128)),
    ),
    test_cfg=dict(
        rpn=dict(nms_pre=6000, max_per_img=300, nms=nms, min_bbox_size=-1),
        rcnn=dict(score_thr=0.1, nms=dict(nms, iou_threshold=0.3)),
    ),
)
