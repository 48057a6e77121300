# From `wild` to the UMA paper's two targets. No run starts from a model of the zoo or learns from
# one, because those have seen the targets' labels.
seeds = [0, 1]
columns = {'IoU': 'hand/IoU', 'F1': 'hand/F1'}

source = 'Trained on wild'
rows = [dict(name=source, config='configs/bayesian/light_dinov2-s_wild.py')]
uma, ours = 'uma/uma_light_dinov2-s_wild-to-yhg', 'beyond/adapt_dinov2-s_wild-to-yhg'
methods = {
    'Source only': (uma, {}),
    'UMA': (uma, {'model.adaptation.shape_weight': 0}),
    'UMA with the shape prior': (uma, {}),
    'Self-training with GrabCut': (ours, {}),
}
for target, root, frames in (('YHG', 'data/Yale_Human_Grasp', 366), ('UTG', 'data/UTG', 654)):
    shared = {
        'train_dataloader.dataset.dataset': dict(
            images=f'{root}/train', indices=[index * frames // 100 for index in range(100)]
        ),
        'test_dataloader.dataset.data_root': root,
    }
    rows += [
        dict(
            name=name,
            group=f'`wild` to {target}',
            config=f'configs/{config}.py',
            options=shared | options,
            after=source,
            train=name != 'Source only',
        )
        for name, (config, options) in methods.items()
    ]
tables = [dict(rows=list(methods))]
