_base_ = './utg_256.py'

train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='TargetImageDataset',
        images='data/Yale_Human_Grasp/train',
        label_pipeline=[_base_.load_image, _base_.resize, _base_.pack],
        pipeline=[_base_.load_image, _base_.resize, dict(type='LoadPseudoLabel'), _base_.pack],
    )
)
test_dataloader = dict(dataset=dict(data_root='data/Yale_Human_Grasp'))
