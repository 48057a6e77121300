# Every row but the large teacher trains the same network for the same number of steps. A seed also
# picks the labelled frames, the same ones in every row.
seeds = [0, 1, 2]
means = {'mAP': 'det/mAP', 'mAP, 11-point': 'det/mAP11', 'Precision': 'det/precision'}
classes = {
    f'{side} {tool.lower().replace("_", " ")}': f'det/{side}_{tool}_AP'
    for side, tools in [
        ('Right', ('Needle_driver', 'Scissors', 'Empty')),
        ('Left', ('Empty', 'Forceps', 'Needle_driver')),
    ]
    for tool in tools
}
columns = means | classes

large, supervised, distilled = 'The large teacher itself', 'Supervised', 'Distilled'
teachers = 'train_dataloader.dataset.datasets.SoftLabelledDataset.teachers'
taught = dict(uses={f'{teachers}.0': large, f'{teachers}.1': supervised})
all_labels = {'train_dataloader.dataset.share': None}
rows = [
    dict(name=name, config=f'configs/semi_supervised/{config}_surgery.py', seed_shares=True, **keys)
    for name, config, keys in [
        (large, 'teacher_dinov2-s', {}),
        (supervised, 'supervised_r18', {}),
        ('Unbiased Teacher', 'unbiased-teacher_r18', {}),
        (distilled, 'distilled_r18', taught),
        ('+ Mixup', 'distilled_mixup_r18', dict(taught, seeds=[0])),
        ('+ Mixup-K', 'distilled_mixup-k_r18', dict(taught, seeds=[0])),
        ('+ Background Mixup', 'distilled_bgmix_r18', taught),
        ('All labels', 'supervised_r18', dict(options=all_labels, seeds=[0])),
    ]
]
differences = [
    (distilled, supervised),
    ('Unbiased Teacher', supervised),
    ('+ Background Mixup', supervised),
    ('+ Background Mixup', distilled),
]
tables = [
    dict(show=list(means), differences=differences),
    dict(
        title='AP of each class',
        show=list(classes),
        rows=[supervised, 'Unbiased Teacher', distilled, '+ Background Mixup'],
    ),
]
