_base_ = [
    '../_base_/models/light_dinov2-s.py',
    '../_base_/datasets/yhg_unlabelled.py',
    '../_base_/schedules/uma.py',
    '../_base_/seg_runtime.py',
]

load_from = 'work_dirs/light_dinov2-s_6e_utg/epoch_6.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict())
