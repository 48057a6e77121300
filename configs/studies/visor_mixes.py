seeds = [0, 1, 2]
columns = {
    'Hand AP': 'det/hand_AP',
    'Object AP': 'det/object_AP',
    'mAP': 'det/mAP',
    'mAP, 11-point': 'det/mAP11',
    'Hand precision': 'det/hand_precision',
    'Object precision': 'det/object_precision',
    'H+Side': 'det/H+Side_AP',
    'H+O': 'det/H+O_AP',
    'All': 'det/All_AP',
}
plots = [dict(title='VISOR, supervised', show=['Hand AP', 'Object AP', 'Object precision'])]
rows = [
    dict(name='Supervised', config='configs/hand_object/hand-object_r18_visor.py'),
    *(
        dict(name=name, config=f'configs/background_mixup/hand-object_r18_{mix}_visor.py')
        for name, mix in [
            ('+ Mixup', 'mixup'),
            ('+ Mixup-K', 'mixup-k'),
            ('+ Background Mixup', 'bgmix'),
        ]
    ),
]
