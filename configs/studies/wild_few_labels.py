# The small network's rows go on from the burn-in, and the large one's from the teacher, each for as
# many steps again. A seed also picks the labelled frames, the same ones in every row.
seeds = [0, 1, 2]
columns = {'Hand AP': 'det/hand_AP', 'Object AP': 'det/object_AP', 'mAP': 'det/mAP'}

burn_in, teacher = 'Burn-in', 'The large teacher itself'
labelled, pseudo_labelled = (f'train_dataloader.dataset.datasets.{part}' for part in (0, 1))
taught = dict(after=burn_in, uses={f'{pseudo_labelled}.teacher': teacher})
miners = {
    f'{part}.pipeline.BackgroundMixUp.backgrounds.teacher': teacher
    for part in (labelled, pseudo_labelled)
}
visor = dict(
    _delete_=True,
    type='VisorDataset',
    data_root='data/visor',
    ann_file='annotations/val',
    data_prefix=dict(img='rgb_frames/val'),
)
with_visor = {f'{labelled}.pipeline.LabelledMixUp.dataset': visor}
all_labels = {'train_dataloader.dataset.share': None}
rows = [
    dict(name=name, config=f'configs/semi_supervised/{config}_wild.py', seed_shares=True, **keys)
    for name, config, keys in [
        (teacher, 'teacher_dinov2-s', {}),
        (burn_in, 'supervised_mobilenetv3', {}),
        ('Supervised', 'supervised_mobilenetv3', dict(after=burn_in)),
        ('Unbiased Teacher', 'unbiased-teacher_mobilenetv3', dict(after=burn_in, seeds=[0])),
        ('Distilled', 'distilled_mobilenetv3', taught),
        ('+ Mixup', 'distilled_mixup_mobilenetv3', dict(taught, seeds=[0])),
        ('+ Mixup-K', 'distilled_mixup_mobilenetv3', dict(taught, options=with_visor, seeds=[0])),
        (
            '+ Background Mixup',
            'distilled_bgmix_mobilenetv3',
            dict(taught, uses=taught['uses'] | miners),
        ),
        (
            'All labels',
            'supervised_mobilenetv3',
            dict(after=burn_in, options=all_labels, seeds=[0]),
        ),
        ('Large, supervised', 'teacher_dinov2-s', dict(after=teacher, seeds=[0])),
        ('Large, self-trained', 'self-trained_dinov2-s', dict(taught, after=teacher, seeds=[0])),
    ]
]
differences = [
    ('Distilled', 'Supervised'),
    ('Distilled', burn_in),
    ('+ Background Mixup', 'Distilled'),
]
tables = [dict(differences=differences)]
