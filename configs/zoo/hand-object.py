_base_ = [
    '../_base_/models/hand-object_r50_fpn.py',
    '../_base_/datasets/det_views.py',
    '../_base_/schedules/det_light.py',
    '../_base_/det_runtime.py',
]

# Hands and what they hold are large in first person, so one map at stride 14 is enough.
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
        anchor_generator=dict(scales=[3, 6, 10, 16], strides=[14], center_offset=0.5),
    ),
    roi_head=dict(
        bbox_roi_extractor=dict(
            roi_layer=dict(sampling_ratio=2), out_channels=96, featmap_strides=[14]
        ),
        bbox_head=dict(in_channels=96, fc_out_channels=256),
        attribute_head=dict(in_channels=96, hidden_channels=128),
    ),
    train_cfg=dict(
        rpn=dict(sampler=dict(num=128)),
        rpn_proposal=dict(nms_pre=400, max_per_img=200),
        rcnn=dict(sampler=dict(num=96)),
    ),
    test_cfg=dict(
        rpn=dict(nms_pre=400, max_per_img=80),
        rcnn=dict(score_thr=0.01, nms=dict(iou_threshold=0.4), max_per_img=20),
    ),
)

pipeline = [
    _base_.load_image,
    _base_.load_boxes,
    dict(type='RandomResize', scale=[(300, 220), (620, 420)], keep_ratio=False),
    dict(type='RandomCrop', crop_size=(420, 308), allow_negative_crop=True),
    dict(type='FilterAnnotations', min_gt_bbox_wh=(8, 8), keep_empty=False),
    dict(type='RandomFlip', prob=0.5),
    dict(type='PhotometricJitter', hue=0.08, grey_prob=0.1, blur_prob=0.3, cast=0.5),
    _base_.pack,
]
egtea = dict(
    type='HandObjectCocoDataset',
    ann_file='{{ fileDirname }}/egtea_model_labelled.json',
    data_prefix=dict(img='data/egtea_unlabeled'),
    pipeline=pipeline,
)
from_masks = [
    dict(
        type='MaskBoxDataset',
        data_root=root,
        data_prefix=dict(img='train', masks='trainannot'),
        pipeline=pipeline,
    )
    for root in ('data/UTG', 'data/Yale_Human_Grasp')
]
# Its hands end at the wrist, so it teaches objects alone.
coco = dict(
    type='HandObjectCocoDataset',
    data_root='data/coco_hands',
    ann_file='train.json',
    data_prefix=dict(img='images'),
    unlabelled_classes=['hand'],
    pipeline=pipeline,
)
train_dataloader = dict(
    batch_size=16,
    num_workers=3,
    dataset=dict(
        type='ConcatDataset',
        datasets=[dict(type='RepeatDataset', times=6, dataset=egtea), *from_masks, coco],
    ),
)
test_dataloader = dict(
    dataset=dict(
        type='VisorDataset',
        data_root='data/visor',
        ann_file='annotations/val',
        data_prefix=dict(img='rgb_frames/val'),
        test_mode=True,
        pipeline=[
            _base_.load_image,
            dict(type='ResizeToArea', pixels=420 * 308, multiple=14),
            _base_.load_boxes,
            _base_.pack,
        ],
    )
)

train_cfg = dict(max_iters=2400)
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.3)))
param_scheduler = [
    dict(type='LinearLR', start_factor=0.05, by_epoch=False, end=100),
    dict(type='CosineAnnealingLR', by_epoch=False, eta_min_ratio=0.01),
]
