# What helps beyond the paper. Scored on the target's train split, whose masks no run reads, so
# that the test split has no part in the choice.
seeds = [0]
columns = {'IoU': 'hand/IoU'}

roots = dict(UTG='data/UTG', YHG='data/Yale_Human_Grasp')
dataset, paste = 'train_dataloader.dataset', 'model.data_preprocessor.paste_prob'
fast = {'optim_wrapper.paramwise_cfg.lr_mult.backbone': 0.2}
no_detail = {
    'model.backbone.detail_channels': 0,
    'model.decode_head': dict(in_channels=(384, 384, 384), upsample=(4, 2, 1)),
}
faster = 'Source, adapters at 4x the rate'
source_variants = {
    'Source': {},
    faster: fast,
    f'{faster}, no detail branch': fast | no_detail,
    f'{faster}, no pasting': fast | {paste: 0.0},
}
mixed = [
    dict(type='LoadImageFromFile'),
    dict(type='LoadPseudoLabel'),
    dict(type='RandomWarp', size=(392, 294), zoom=(0.75, 2.0), any_turn_prob=0.2),
    dict(type='mmdet.BackgroundMixUp', backgrounds='data/backgrounds'),
    dict(type='PhotometricJitter', hue=0.05, grey_prob=0.1, cast=0.5),
    dict(type='PackSegInputs'),
]
adapt_variants = {
    'Adapted': {},
    'Adapted, labels from one view': {'custom_hooks.UMAHook.views': None},
    'Adapted, labels from large views only': {'custom_hooks.UMAHook.views.scales': (1.4,)},
    'Adapted, no pasting': {paste: 0.0},
    'Adapted, Background Mixup': {f'{dataset}.pipeline': mixed},
}

rows = []
for source, target in (('UTG', 'YHG'), ('YHG', 'UTG')):
    scored = dict(batch_size=16, dataset=dict(data_root=roots[target], split='train'))
    labels = {'test_dataloader': scored, f'{dataset}.data_root': roots[source]}
    row = dict(group=f'{source} to {target}', config='configs/beyond/source_dinov2-s_utg.py')
    rows += [dict(row, name=name, options=labels | each) for name, each in source_variants.items()]
    larger = fast | {
        'test_dataloader': scored,
        'test_dataloader.dataset.pipeline.ResizeToArea.pixels': 560 * 420,
    }
    rows.append(
        dict(row, name=f'{faster}, scored at 560x420', options=larger, after=faster, train=False)
    )
    if target == 'YHG':
        row.update(config='configs/beyond/adapt_dinov2-s_utg-to-yhg.py', after='Source')
        frames = {'test_dataloader': scored, f'{dataset}.images': f'{roots[target]}/train'}
        rows += [
            dict(row, name=name, options=frames | each) for name, each in adapt_variants.items()
        ]
