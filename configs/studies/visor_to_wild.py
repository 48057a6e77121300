# Trains in one kitchen and scores in many scenes, which is where Background Mixup should help.
seeds = [0, 1, 2]
columns = {
    'Hand AP': 'det/hand_AP',
    'Object AP': 'det/object_AP',
    'mAP': 'det/mAP',
    'Hand precision': 'det/hand_precision',
}

wild = dict(
    type='HandObjectCocoDataset',
    data_root='data/wild',
    ann_file='val.json',
    data_prefix=dict(img='images'),
)
rows = [
    dict(name=name, config=f'configs/{config}_visor.py', test_set=wild)
    for name, config in [
        ('Supervised', 'hand_object/hand-object_r18'),
        ('+ Background Mixup', 'background_mixup/hand-object_r18_bgmix'),
    ]
]
tables = [dict(differences=[('+ Background Mixup', 'Supervised')])]
