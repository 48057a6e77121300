_base_ = [
    'mmdet::faster_rcnn/faster-rcnn_r50_fpn_1x_coco.py',
    '../_base_/datasets/surgery_for_mmdet.py',
]

model = dict(roi_head=dict(bbox_head=dict(num_classes=8)))

train_pipeline = [step for step in _base_.train_pipeline if step.type not in _base_.replaced_steps]
train_pipeline += _base_.mix_and_pack
train_dataloader = dict(dataset=dict(_base_.surgery_train, pipeline=train_pipeline))
val_dataloader = test_dataloader = dict(dataset=_base_.surgery_val)
val_evaluator = test_evaluator = dict(ann_file='data/surgery/val.json')
