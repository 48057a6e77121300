# The shipped weights, on data that they never saw.
seeds = [0]
mask_columns = {
    'IoU': 'hand/IoU_with_hands',
    'Small hands': 'hand/IoU_small_hands',
    'Large hands': 'hand/IoU_large_hands',
    'False alarms': 'hand/false_alarms',
}
finding_columns = {
    'Hand AP': 'det/hand_AP',
    'Object AP': 'det/object_AP',
    'Small hands found': 'det/small_hand_recall',
    'Large hands found': 'det/large_hand_recall',
    'Frames with a false hand': 'det/false_alarms',
}
attribute_columns = {
    'Side': 'det/side',
    'Contact': 'det/contact',
    'Wearer': 'det/wearer',
    'Link': 'det/link',
    'Hand mask IoU': 'det/side_mask_IoU',
    'Object mask IoU': 'det/object_mask_IoU',
}
columns = {**mask_columns, **finding_columns, **attribute_columns}

wild = dict(data_root='data/wild', ann_file='val.json', data_prefix=dict(img='images'))
gloves = dict(wild, having=dict(glove=True))
visor = dict(data_root='data/visor', ann_file='annotations/val', data_prefix=dict(img='rgb_frames'))
no_hands = dict(images='work_dirs/no_hands')
mask_sets = {
    'wild': dict(type='CocoMaskDataset', **wild),
    'wild, gloves': dict(type='CocoMaskDataset', **gloves),
    'VISOR': dict(type='VisorMaskDataset', **visor),
    'no_hands': dict(type='HandFreeDataset', **no_hands),
}
box_sets = {
    'wild': dict(type='HandObjectCocoDataset', **wild),
    'wild, gloves': dict(type='HandObjectCocoDataset', **gloves),
    'VISOR': dict(type='VisorDataset', **visor),
    'no_hands': dict(type='UnlabelledImageDataset', **no_hands),
}
mask_rows, box_rows = (
    [
        dict(
            name=f'`{model}`, {name}',
            config=f'configs/zoo/{model}.py',
            options=dict(
                load_from=model,
                test_evaluator=[dict(type='BootstrapMetric', metric=dict(type=m)) for m in metrics],
            ),
            test_set=dataset,
            train=False,
        )
        for model in models
        for name, dataset in test_sets.items()
    ]
    for models, test_sets, metrics in [
        (['hands-fast', 'hands-accurate'], mask_sets, ['HandMaskMetric']),
        (
            ['hand-object-fast', 'hand-object'],
            box_sets,
            ['HandObjectMetric', 'HandAttributeMetric'],
        ),
    ]
)
rows = mask_rows + box_rows
mask_names, box_names = ([row['name'] for row in part] for part in (mask_rows, box_rows))
tables = [
    dict(title='Segmentors', rows=mask_names, show=list(mask_columns)),
    dict(title='Detectors: finding hands and objects', rows=box_names, show=list(finding_columns)),
    dict(
        title='Detectors: attributes and masks',
        rows=[name for name in box_names if 'no_hands' not in name],
        show=list(attribute_columns),
    ),
]
