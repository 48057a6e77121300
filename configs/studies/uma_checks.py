# Where dropout belongs, and what CBST's spatial prior does, from UTG to YHG. Both choose a default,
# so they are scored on YHG's train split, on frames that no run adapts on.
seeds = [0, 1]
columns = {
    'IoU': 'hand/IoU',
    'Rank correlation': 'uncertainty/rank_correlation',
    'Pixel AUROC': 'uncertainty/model_pixel_AUROC',
    'Pixel AUROC, softmax': 'uncertainty/softmax_pixel_AUROC',
    'Frame AURC': 'uncertainty/model_frame_AURC',
    'Frame AURC, softmax': 'uncertainty/softmax_frame_AURC',
}
adapted_on, scored_on = [*range(0, 366, 2)], [*range(1, 366, 2)]
shared = {
    'test_dataloader': dict(
        num_workers=0,
        dataset=dict(data_root='data/Yale_Human_Grasp', split='train', indices=scored_on),
    ),
    'test_evaluator': [dict(type='HandMaskMetric'), dict(type='UncertaintyMetric')],
    'train_dataloader': dict(num_workers=0, persistent_workers=False),
}
head, backbone = 'Dropout in the head', 'Dropout in the head and the backbone'
rows = [
    dict(name=head, config='configs/ablation/bayesian_r18_utg.py', options=shared),
    dict(name=backbone, config='configs/ablation/bayesian-backbone_r18_utg.py', options=shared),
]

mixed = {
    'train_dataloader.dataset.datasets.0.indices': [*range(0, 654, 14)],
    'train_dataloader.dataset.datasets.1.indices': adapted_on,
}
methods = {
    'CBST': ('baselines/cbst_r18_utg-to-yhg', mixed),
    'CBST with the spatial prior': ('baselines/cbst-sp_r18_utg-to-yhg', mixed),
    'UMA': (
        'ablation/bayesian-uma_r18_utg-to-yhg',
        {'train_dataloader.dataset.indices': adapted_on},
    ),
}
rows += [
    dict(name=name, config=f'configs/{config}.py', options=shared | options, after=head)
    for name, (config, options) in methods.items()
]
tables = [
    dict(title='Where dropout belongs', rows=[head, backbone]),
    dict(title='CBST', rows=[head, *methods], show=['IoU']),
]
