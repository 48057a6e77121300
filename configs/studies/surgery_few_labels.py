# A seed also picks the labelled frames, the same ones in every row.
seeds = [0, 1, 2]
columns = {'mAP': 'det/mAP', 'mAP, 11-point': 'det/mAP11', 'Precision': 'det/precision'}
plots = [dict(title='Surgery, 5% of the labels', show=['mAP', 'Precision'])]

dataset = 'train_dataloader.dataset'
shares = [f'{dataset}.datasets.{part}.share.seed' for part in (0, 1)]
mixed_in_share = f'{dataset}.datasets.0.pipeline.LabelledMixUp.dataset.share.seed'
rows = [
    dict(name=name, config=f'configs/semi_supervised/{method}_r18_surgery.py', seed_keys=seed_keys)
    for name, method, seed_keys in [
        ('Supervised', 'supervised', [f'{dataset}.share.seed']),
        ('Unbiased Teacher', 'unbiased-teacher', shares),
        ('+ Mixup', 'unbiased-teacher_mixup', [*shares, mixed_in_share]),
        ('+ Mixup-K', 'unbiased-teacher_mixup-k', shares),
        ('+ Background Mixup', 'unbiased-teacher_bgmix', shares),
    ]
]
# The baseline of most semi-supervised papers, which never sees the strong view.
weak_only = {f'{dataset}.pipeline.RandomApply.prob': 0.0}
rows.insert(0, dict(rows[0], name='Supervised, weak view only', options=weak_only))
