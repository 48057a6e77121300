_base_ = './yhg.py'

train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='TargetImageDataset',
        images='data/Yale_Human_Grasp/train',
        label_pipeline=[dict(type='LoadImageFromFile'), _base_.resize, dict(type='PackSegInputs')],
        pipeline=[
            dict(type='LoadImageFromFile'),
            dict(type='LoadPseudoLabel'),
            *_base_.augmentation,
            dict(type='PackSegInputs'),
        ],
    )
)
