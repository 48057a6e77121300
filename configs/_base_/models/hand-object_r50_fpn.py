_base_ = 'mmdet::_base_/models/faster-rcnn_r50_fpn.py'

model = dict(
    type='HandObjectDetector',
    data_preprocessor=dict(non_blocking=True),
    backbone=dict(
        _delete_=True,
        type='TimmFeatures',
        name='resnet50.tv_in1k',
        out_indices=(1, 2, 3, 4),
        frozen=['conv1', 'bn1', 'layer1'],
        norm_eval=True,
    ),
    rpn_head=dict(type='BatchedRPNHead'),
    roi_head=dict(
        type='HandObjectRoIHead',
        bbox_head=dict(num_classes=2, loss_cls=dict(_delete_=True, type='SoftmaxFocalLoss')),
        attribute_head=dict(
            type='HandAttributeHead',
            in_channels=256,
            hidden_channels=256,
            dropout=0.0,
            loss_weight=0.3,
            loss_offset=dict(type='SmoothL1Loss', beta=0.2),
        ),
    ),
    # Crowd regions hold hands without boxes, so they must not be taught as background.
    train_cfg=dict(
        rpn=dict(assigner=dict(ignore_iof_thr=0.5)), rcnn=dict(assigner=dict(ignore_iof_thr=0.5))
    ),
)
