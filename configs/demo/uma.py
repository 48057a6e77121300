_base_ = './source.py'

load_from = 'work_dirs/demo/source/epoch_12.pth'
model = dict(adaptation=dict())
custom_hooks = [dict(type='UMAHook')]
train_cfg = dict(max_epochs=10)
optim_wrapper = dict(_delete_=True, type='AmpOptimWrapper', optimizer=dict(type='RMSprop', lr=1e-4))
param_scheduler = None

train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='TargetImageDataset',
        images='work_dirs/demo/data/target/train',
        label_pipeline=[_base_.load_image, _base_.pack],
        pipeline=[_base_.load_image, dict(type='LoadPseudoLabel'), _base_.flip, _base_.pack],
    )
)
test_dataloader = dict(dataset=dict(data_root='work_dirs/demo/data/target'))
