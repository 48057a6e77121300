_base_ = './source_convnext-atto_utg.py'

load_from = 'work_dirs/source_convnext-atto_utg/epoch_6.pth'
model = dict(backbone=dict(pretrained=False), adaptation=dict(dice_weight=1.0))
train_dataloader = dict(
    dataset=dict(_base_.unlabelled, _delete_=True, images='data/Yale_Human_Grasp/train')
)
teacher = 'work_dirs/source_dinov2-s_utg/epoch_6.pth'
custom_hooks = [dict(type='UMAHook', tolerance=0, teacher=teacher, views=dict(flip=True))]
optim_wrapper = dict(optimizer=dict(lr=1e-3))
