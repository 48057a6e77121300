# Where the UMA paper and its code differ. Scored on the target's train split, whose masks
# adaptation never reads, so that the test split has no part in the choice.
seeds = [0, 1]
columns = {'IoU': 'hand/IoU', 'F1': 'hand/F1'}
plots = [dict(title='Choices within UMA, on the train split of the target', show=['IoU'])]

reference = {
    'custom_hooks.0.rule.measure': 'variance',
    'model.norm_stats': 'running',
    'model.adaptation.passes': 1,
    'model.adaptation.norm_eval': False,
    'model.adaptation.shape_weight': 0.1,
}
variants = {
    'UMA, reference': {},
    'U is the deviation (code)': {'custom_hooks.0.rule.measure': 'deviation'},
    'Mean of 10 passes in the loss (paper)': {'model.adaptation.passes': 10},
    'Batch norm by image (code)': {'model.norm_stats': 'image'},
    'Batch norm frozen at the source': {'model.adaptation.norm_eval': True},
    'No shape term (code)': {'model.adaptation.shape_weight': 0},
}
on_train = {'test_dataloader.dataset.split': 'train'}
rows = []
for source, target in [('utg', 'yhg'), ('yhg', 'utg')]:
    group = f'{source} to {target}'.upper().replace('TO', 'to')
    uma = dict(group=group, config=f'configs/uma/uma_light_r18_{source}-to-{target}.py')
    target_root = 'data/UTG' if target == 'utg' else 'data/Yale_Human_Grasp'
    rows.append(
        dict(
            group=group,
            name='Source only',
            config=f'configs/bayesian/light_r18_6e_{source}.py',
            options={**on_train, 'test_dataloader.dataset.data_root': target_root},
        )
    )
    rows += [
        dict(uma, name=name, after='Source only', options={**on_train, **reference, **options})
        for name, options in variants.items()
    ]
