_base_ = ['mmdet::rtmdet/rtmdet_tiny_8xb32-300e_coco.py', '../_base_/datasets/surgery_for_mmdet.py']

model = dict(bbox_head=dict(num_classes=8))

train_pipeline = [step for step in _base_.train_pipeline if step.type not in _base_.replaced_steps]
train_pipeline += _base_.mix_and_pack
train_dataloader = dict(dataset=dict(_base_.surgery_train, pipeline=train_pipeline))
val_dataloader = test_dataloader = dict(dataset=_base_.surgery_val)
val_evaluator = test_evaluator = dict(ann_file='data/surgery/val.json')

# RTMDet switches to a second pipeline for its last epochs.
last_steps = [s for s in _base_.train_pipeline_stage2 if s.type not in _base_.replaced_steps]
ema_hook, switch_hook = _base_.custom_hooks
custom_hooks = [ema_hook, dict(switch_hook, switch_pipeline=last_steps + _base_.mix_and_pack)]
