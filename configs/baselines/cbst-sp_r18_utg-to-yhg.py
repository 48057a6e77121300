# CBST with the spatial prior, as the UMA paper describes it, and every source image mixed in.
_base_ = '../ablation/cnn-uma_r18_utg-to-yhg.py'

loading = [dict(type='LoadImageFromFile'), dict(type='LoadHandMask')]
source = dict(type='HandMaskDataset', data_root='data/UTG', split='train', pipeline=loading)
labelled = dict(source, pipeline=[*loading, *_base_.augmentation, dict(type='PackSegInputs')])
unlabelled = _base_.train_dataloader.dataset
train_dataloader = dict(
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, unlabelled])
)
rule = dict(type='ClassBalancedSelection', share=0.2, growth=0.05, spatial_prior=source)
custom_hooks = [dict(type='UMAHook', rule=rule, tolerance=0)]
train_cfg = dict(max_epochs=6)
