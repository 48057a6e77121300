_base_ = [
    '../_base_/models/light_dinov2-s.py',
    '../_base_/datasets/yhg_unlabelled.py',
    '../_base_/schedules/uma.py',
    '../_base_/seg_runtime.py',
]

load_from = 'work_dirs/light_dinov2-s_6e_utg/epoch_6.pth'

# At the paper's rate and shape weight, adaptation makes this model much worse.
model = dict(backbone=dict(pretrained=False), adaptation=dict(shape_weight=0.01))
optim_wrapper = dict(optimizer=dict(lr=2e-6))
train_cfg = dict(max_epochs=3)
