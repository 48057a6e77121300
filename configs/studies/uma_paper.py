# Tables 1 and 2 and Figures 5 to 8 of the UMA paper, with ResNet-18 between UTG and YHG.

seeds = [0, 1, 2]
columns = {
    'IoU': 'hand/IoU',
    'F1': 'hand/F1',
    "Paper's IoU": 'paper/IoU',
    "Paper's F1": 'paper/F1',
    'Pixel AUROC': 'uncertainty/model_pixel_AUROC',
    'Pixel AUROC, softmax': 'uncertainty/softmax_pixel_AUROC',
    'Frame AURC': 'uncertainty/model_frame_AURC',
    'Frame AURC, softmax': 'uncertainty/softmax_frame_AURC',
    'Best AURC': 'uncertainty/best_frame_AURC',
    'Random AURC': 'uncertainty/random_frame_AURC',
}
roots = dict(UTG='data/UTG', YHG='data/Yale_Human_Grasp')
# From EGTEA: the IoU and F1 on UTG, then on YHG.
paper = {
    'CNN': (0.5481, 0.6859, 0.2831, 0.3870),
    'CNN + uma': (0.6089, 0.7284, 0.3159, 0.4257),
    'Bayesian CNN': (0.5832, 0.7174, 0.3619, 0.4987),
    'Bayesian CNN + uma': (0.6762, 0.7892, 0.5223, 0.6608),
    'Bayesian CNN + uma + hs': (0.6827, 0.7922, 0.5596, 0.7048),
    'CBST with the spatial prior': (0.5627, None, 0.3539, None),
    'BDL': (0.6210, None, 0.4170, None),
}
cnn, cnn_uma, bayesian, uma, uma_hs, cbst, bdl = paper
with_prior, on_test = 'Bayesian CNN, trained with hs', f'{uma_hs}, adapted on the test images'
cnn_bn, bayesian_bn = (f'{name}, test-image BN' for name in (cnn, bayesian))
by_round = {f'{name}, all rounds': name for name in (uma, uma_hs)}
by_samples = {f'T = {count}': count for count in (2, 5, 10, 20, 40)}
by_frames = {f'{count} frames': count for count in (20, 50, 100, 200, 366)}

dataset, rows = 'train_dataloader.dataset', []
for source, target in (('UTG', 'YHG'), ('YHG', 'UTG')):
    shared = {
        'test_dataloader.dataset.data_root': roots[target],
        'test_evaluator': [dict(type='HandMaskMetric'), dict(type='UncertaintyMetric')],
        # A study keeps the cores busy with runs.
        'train_dataloader': dict(num_workers=0, persistent_workers=False),
        'test_dataloader.num_workers': 0,
    }
    labels, frames = {f'{dataset}.data_root': roots[source]}, f'{roots[target]}/train'
    images = {f'{dataset}.images': frames}
    both = {
        f'{dataset}.datasets.0.data_root': roots[source],
        f'{dataset}.datasets.1.images': frames,
    }
    prior = {'custom_hooks.UMAHook.rule.spatial_prior.data_root': roots[source]}
    methods = {
        cnn: ('ablation/cnn_r18_utg', None, labels),
        bayesian: ('ablation/bayesian_r18_utg', None, labels),
        with_prior: ('bayesian/light_r18_6e_utg', None, labels),
        bdl: ('baselines/bdl_r18_utg-to-yhg', cnn, both),
        cbst: ('baselines/cbst-sp_r18_utg-to-yhg', cnn, both | prior),
        cnn_uma: ('ablation/cnn-uma_r18_utg-to-yhg', cnn, images),
        uma: ('ablation/bayesian-uma_r18_utg-to-yhg', bayesian, images),
        uma_hs: ('uma/uma_light_r18_utg-to-yhg', with_prior, images),
    }
    # Each is a name, the method that it varies, its options, and its other keys.
    variants = [(name, name, {}, {}) for name in methods]
    for name, method in ((cnn_bn, cnn), (bayesian_bn, bayesian)):
        variants.append(
            (name, method, {'model.norm_stats': 'image'}, dict(after=method, train=False))
        )
    variants.append(
        (on_test, uma_hs, {f'{dataset}.images': f'{roots[target]}/test'}, dict(seeds=[0]))
    )
    for name, method in by_round.items():
        # The test split is scored after each round for the figure alone: nothing stops by it.
        options = {'custom_hooks.UMAHook.tolerance': 0}
        variants.append((name, method, options, dict(seeds=[0], watch_test=True)))
    if target == 'YHG':
        for name, count in by_samples.items():
            variants.append((name, uma, {'model.samples': count}, dict(seeds=[0], x=count)))
        for name, count in by_frames.items():
            options = {f'{dataset}.indices': [i * 366 // count for i in range(count)]}
            variants.append((name, uma_hs, options, dict(seeds=[0], x=count)))

    for name, method, options, keys in variants:
        config, after, method_options = methods[method]
        figures = paper.get(name, [None] * 4)[slice(2) if target == 'UTG' else slice(2, 4)]
        cited = dict(zip(('paper/IoU', 'paper/F1'), figures, strict=True))
        rows.append(
            dict(
                name=name,
                group=f'{source} to {target}',
                config=f'configs/{config}.py',
                options=shared | method_options | options,
                cited={key: value for key, value in cited.items() if value},
                after=after,
            )
            | keys
        )

scores = ['IoU', 'F1', "Paper's IoU", "Paper's F1"]
tables = [
    dict(title='Table 1', rows=[cnn, cnn_uma, bayesian, uma, with_prior, uma_hs], show=scores),
    dict(title='Table 2', rows=[cnn, cnn_bn, bayesian_bn, cbst, bdl, uma_hs], show=scores[:3]),
    dict(title="The authors' protocol", rows=[on_test], show=scores),
    dict(title='Finding errors', rows=[cnn, bayesian, uma_hs], show=list(columns)[4:]),
]
plots = [
    dict(title='Figure 5', kind='rounds', rows=[*by_round], show=['IoU', 'Mean uncertainty']),
    dict(title='Figure 6', kind='masks', rows=[f'{uma_hs}, all rounds']),
    dict(title='Figure 7', kind='curve', rows=[*by_samples], show=['IoU'], x_label='T'),
    dict(title='Figure 8', kind='curve', rows=[*by_frames], show=['IoU'], x_label='Frames'),
]
