# Self-training on the unlabelled frames, beside the labels.
_base_ = './hands-accurate_labels.py'

load_from = 'work_dirs/hands-accurate_labels/epoch_8.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict(dice_weight=1.0))
_base_.train_dataloader.dataset.datasets.append(dict(_base_.unlabelled, **_base_.unlabelled_set))
views = dict(scales=(0.75, 1.0, 1.25), flip=True)
custom_hooks = [dict(type='UMAHook', tolerance=0, teacher=load_from, views=views)]
train_cfg = dict(max_epochs=4)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3))
