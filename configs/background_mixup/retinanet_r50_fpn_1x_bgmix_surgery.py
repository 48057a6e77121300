_base_ = ['mmdet::retinanet/retinanet_r50_fpn_1x_coco.py', '../_base_/datasets/surgery_classes.py']

custom_imports = dict(imports=['mmhandobj'])
model = dict(bbox_head=dict(num_classes=8))

background_mixup = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
# No flip: the classes name the side of the hand.
train_pipeline = [step for step in _base_.train_pipeline if step.type != 'RandomFlip']
train_pipeline.insert(-1, background_mixup)

surgery = dict(data_root='data/surgery', data_prefix=dict(img='images'), metainfo=_base_.metainfo)
train_dataloader = dict(dataset=dict(**surgery, ann_file='train.json', pipeline=train_pipeline))
val_dataloader = test_dataloader = dict(dataset=dict(**surgery, ann_file='val.json'))
val_evaluator = test_evaluator = dict(ann_file='data/surgery/val.json')
