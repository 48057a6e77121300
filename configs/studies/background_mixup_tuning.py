# Chooses BackgroundMixUp's defaults, at 1% of the labels. Two participants are held out of
# surgery's train split and scored, so that its validation split has no part in the choice.
seeds = [0, 1]
columns = {'mAP': 'det/mAP', 'Precision': 'det/precision'}
plots = [dict(title='Background Mixup settings, on held-out participants', show=list(columns))]

folder = 'configs/semi_supervised'
held_out = {
    'test_dataloader.dataset.ann_file': 'train.json',
    'test_dataloader.dataset.name_pattern': '^P03',
}
single = ['train_dataloader.dataset']
paired = ['train_dataloader.dataset.datasets.0', 'train_dataloader.dataset.datasets.1']
mixes = dict(
    labelled=f'{paired[0]}.pipeline.BackgroundMixUp',
    unlabelled=f'{paired[1]}.pipeline.MultiBranch.unsup_student.BackgroundMixUp',
)

schedule = {'custom_hooks.TeacherHook.burn_in': 250, 'model.semi_train_cfg.unsup_weight': 2.0}
variants = [
    ('Supervised', 'supervised', single, {}),
    ('Unbiased Teacher', 'unbiased-teacher', paired, schedule),
]
for branch, alpha, beta, prob in [
    ('labelled', 8, 2, 1.0),
    ('unlabelled', 8, 2, 1.0),
    ('both', 8, 2, 0.5),
    ('both', 8, 2, 1.0),
    ('both', 8, 4, 1.0),
]:
    options = dict(schedule)
    for name, step in mixes.items():
        mixed = prob if branch in (name, 'both') else 0.0
        options |= {f'{step}.alpha': alpha, f'{step}.beta': beta, f'{step}.prob': mixed}
    name = f'+ {branch} mixed, Beta({alpha}, {beta}), prob {prob:g}'
    variants.append((name, 'unbiased-teacher_bgmix', paired, options))

rows = [
    dict(
        name=name,
        config=f'{folder}/{method}_r18_surgery.py',
        options={
            **held_out,
            **{f'{part}.name_pattern': '^(?!P03)' for part in parts},
            **{f'{part}.share.percent': 1 for part in parts},
            **options,
        },
        seed_keys=[f'{part}.share.seed' for part in parts],
    )
    for name, method, parts, options in variants
]
