# Where the UMA paper and its code differ. Scored on YHG's train split, whose masks adaptation never
# reads, so that the test split has no part in the choice.
seeds = [0]
columns = {'IoU': 'hand/IoU', 'F1': 'hand/F1'}

on_train = {
    'test_dataloader.dataset.data_root': 'data/Yale_Human_Grasp',
    'test_dataloader.dataset.split': 'train',
}
reference = {
    'custom_hooks.UMAHook.rule.measure': 'variance',
    'model.norm_stats': 'running',
    'model.adaptation.passes': 1,
    'model.adaptation.norm_eval': False,
    'model.adaptation.shape_weight': 0.1,
}
variants = {
    'UMA, reference': {},
    'Batch norm by image': {'model.norm_stats': 'image'},
    'Batch norm frozen at the source': {'model.adaptation.norm_eval': True},
    'U is the deviation': {'custom_hooks.UMAHook.rule.measure': 'deviation'},
    'Mean of 10 passes in the loss': {'model.adaptation.passes': 10},
    'No shape term': {'model.adaptation.shape_weight': 0},
}
rows = [dict(name='Source only', config='configs/bayesian/light_r18_6e_utg.py', options=on_train)]
rows += [
    dict(
        name=name,
        config='configs/uma/uma_light_r18_utg-to-yhg.py',
        after='Source only',
        options={**on_train, **reference, **options},
    )
    for name, options in variants.items()
]
