# The shipped weights, on data that they never saw.
seeds = [0]
columns = {
    'IoU': 'hand/IoU',
    'F1': 'hand/F1',
    'Pixels called hand where there is none': 'hand/false_hand',
    'Hand AP': 'det/hand_AP',
    'Object AP': 'det/object_AP',
    'H+Side': 'det/H+Side_AP',
    'H+State': 'det/H+State_AP',
    'H+O': 'det/H+O_AP',
    'All': 'det/All_AP',
}
visor = dict(data_root='data/visor', ann_file='annotations/val', data_prefix=dict(img='rgb_frames'))
test_sets = {
    'VISOR': dict(type='VisorMaskDataset', **visor),
    'UTG test': dict(type='HandMaskDataset', data_root='data/UTG', split='test'),
    'YHG test': dict(type='HandMaskDataset', data_root='data/Yale_Human_Grasp', split='test'),
    'backgrounds': dict(type='HandFreeDataset', images='data/backgrounds', indices=-68),
}
rows = [
    dict(
        name=f'{model}, {name}',
        config=f'configs/zoo/{model}.py',
        options=dict(load_from=model),
        test_set=dataset,
        train=False,
    )
    for model in ('hands-fast', 'hands-accurate')
    for name, dataset in test_sets.items()
]
tables = [
    dict(rows=[row['name'] for row in rows], show=list(columns)[:3]),
    dict(rows=['hand-object, VISOR'], show=list(columns)[3:]),
]
rows.append(
    dict(
        name='hand-object, VISOR',
        config='configs/zoo/hand-object.py',
        options=dict(load_from='hand-object'),
        train=False,
    )
)
