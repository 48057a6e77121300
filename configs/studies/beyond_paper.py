# The benchmark recipe on the test splits.
seeds = [0, 1]
columns = {'IoU': 'hand/IoU', 'F1': 'hand/F1'}

roots = dict(UTG='data/UTG', YHG='data/Yale_Human_Grasp')
rows = []
for source, target in (('UTG', 'YHG'), ('YHG', 'UTG')):
    shared = {
        'test_dataloader': dict(batch_size=16, dataset=dict(data_root=roots[target])),
        'train_dataloader.num_workers': 2,
    }
    row = dict(group=f'{source} to {target}')
    labels = {'train_dataloader.dataset.data_root': roots[source]}
    frames = {'train_dataloader.dataset.images': f'{roots[target]}/train'}
    rows += [
        dict(
            row,
            name='Source',
            config='configs/beyond/source_dinov2-s_utg.py',
            options=shared | labels,
        ),
        dict(
            row,
            name='Adapted',
            config='configs/beyond/adapt_dinov2-s_utg-to-yhg.py',
            options=shared | frames,
            after='Source',
        ),
    ]
