_base_ = './source_dinov2-s_utg.py'

load_from = 'work_dirs/source_dinov2-s_utg/epoch_6.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict(dice_weight=1.0))
train_dataloader = dict(
    dataset=dict(_base_.unlabelled, _delete_=True, images='data/Yale_Human_Grasp/train')
)
custom_hooks = [dict(type='UMAHook', tolerance=0, views=dict(scales=(1.0, 1.4), flip=True))]
train_cfg = dict(max_epochs=2)
optim_wrapper = dict(optimizer=dict(lr=5e-4))
