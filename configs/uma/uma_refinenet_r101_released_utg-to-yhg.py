# Adaptation as the authors' code runs it, but on the train split: theirs adapts on the test images.
_base_ = [
    '../_base_/models/refinenet_r101_released.py',
    '../_base_/datasets/yhg_unlabelled_256.py',
    '../_base_/schedules/uma.py',
    '../_base_/seg_runtime.py',
]

load_from = 'work_dirs/refinenet_r101_released_20e_utg/epoch_20.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict(passes=1))
custom_hooks = [dict(type='UMAHook', rule=dict(measure='deviation'))]
train_cfg = dict(max_epochs=10)
train_dataloader = dict(batch_size=12)
