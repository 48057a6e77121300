# Adaptation as the paper writes it.
_base_ = [
    '../_base_/models/refinenet_r101.py',
    '../_base_/datasets/yhg_unlabelled_256.py',
    '../_base_/schedules/uma.py',
    '../_base_/seg_runtime.py',
]

load_from = 'work_dirs/refinenet_r101_20e_utg/epoch_20.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict(passes=10))
train_dataloader = dict(batch_size=1)
