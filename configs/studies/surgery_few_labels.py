# A seed also picks the labelled frames, the same ones in every row.
seeds = [0, 1, 2]
means = {'mAP': 'det/mAP', 'mAP, 11-point': 'det/mAP11', 'Precision': 'det/precision'}
classes = {
    'Right needle driver': 'det/Right_Needle_driver_AP',
    'Right scissors': 'det/Right_Scissors_AP',
    'Right empty': 'det/Right_Empty_AP',
    'Left needle driver': 'det/Left_Needle_driver_AP',
    'Left forceps': 'det/Left_Forceps_AP',
    'Left empty': 'det/Left_Empty_AP',
}
columns = means | classes
plots = [dict(title='Surgery, 5% of the labels', show=['mAP', 'Precision'])]

supervised, teacher, mixed = 'Supervised', 'Unbiased Teacher', '+ Background Mixup'
all_labels = {'train_dataloader.dataset.share': None}
rows = [
    dict(
        name=name,
        config=f'configs/semi_supervised/{method}_r18_surgery.py',
        seed_shares=True,
        **keys,
    )
    for name, method, keys in [
        (supervised, 'supervised', {}),
        (teacher, 'unbiased-teacher', {}),
        ('+ Mixup', 'unbiased-teacher_mixup', {}),
        ('+ Mixup-K', 'unbiased-teacher_mixup-k', {}),
        (mixed, 'unbiased-teacher_bgmix', {}),
        ('All labels', 'supervised', dict(options=all_labels, seeds=[0])),
    ]
]
differences = [(teacher, supervised), (mixed, supervised), (mixed, teacher)]
tables = [
    dict(show=list(means), differences=differences),
    dict(title='AP of each class', show=list(classes), rows=[supervised, teacher, mixed]),
]
