# What helps beyond the paper. Scored on the target's train split, whose masks no run reads, so
# that the test split has no part in the choice.
seeds = [0]
columns = {'IoU': 'hand/IoU'}

roots = dict(UTG='data/UTG', YHG='data/Yale_Human_Grasp')
dataset, paste = 'train_dataloader.dataset', 'model.data_preprocessor.paste_prob'
hide = 'model.data_preprocessor.hide_ratio'
no_detail = {
    'model.backbone.detail_channels': 0,
    'model.decode_head': dict(in_channels=(384, 384, 384), upsample=(4, 2, 1)),
}
source_variants = {
    'Source': {},
    'Source, no detail branch': no_detail,
    'Source, no pasting': {paste: 0.0},
    'Source, patches hidden': {hide: 0.4},
    'Source, slower adapters': {'optim_wrapper.paramwise_cfg.lr_mult.backbone': 0.05},
}
adapt_variants = {
    'Adapted': {},
    'Adapted, one view': {'custom_hooks.0.views': None},
    'Adapted, large views only': {'custom_hooks.0.views.scales': (1.4,)},
    'Adapted, no pasting': {paste: 0.0},
    'Adapted, patches hidden': {hide: 0.5},
    'Adapted, Background Mixup': {
        f'{dataset}.pipeline': [
            dict(type='LoadImageFromFile'),
            dict(type='LoadPseudoLabel'),
            dict(type='RandomWarp', size=(392, 294), zoom=(0.75, 2.0), any_turn_prob=0.2),
            dict(type='mmdet.BackgroundMixUp', backgrounds='data/backgrounds'),
            dict(type='PhotometricJitter', hue=0.05, grey_prob=0.1, cast=0.5),
            dict(type='PackSegInputs'),
        ]
    },
}
rows = []
for source, target in (('UTG', 'YHG'), ('YHG', 'UTG')):
    shared = {
        'test_dataloader': dict(batch_size=16, dataset=dict(data_root=roots[target], split='train'))
    }
    row = dict(group=f'{source} to {target}')
    for name, options in source_variants.items():
        options = {**shared, f'{dataset}.data_root': roots[source], **options}
        rows.append(
            dict(row, name=name, config='configs/beyond/source_dinov2-s_utg.py', options=options)
        )
    for name, options in adapt_variants.items():
        options = {**shared, f'{dataset}.images': f'{roots[target]}/train', **options}
        config = 'configs/beyond/adapt_dinov2-s_utg-to-yhg.py'
        rows.append(dict(row, name=name, config=config, after='Source', options=options))
