# The recipe of `mmhandobj adapt` for a detector. The command puts its model and frames into it.
_base_ = '../zoo/hand-object-fast.py'

load_from = 'hand-object-fast'
model = dict(backbone=dict(pretrained=False))
train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='PseudoLabelledDataset',
        images='frames',
        teacher='hand-object',
        pipeline=_base_.pipeline,
    )
)
train_cfg = dict(max_iters=400)
optim_wrapper = dict(optimizer=dict(lr=6e-4))
param_scheduler = [dict(_base_.param_scheduler[0], end=20), _base_.param_scheduler[1]]

# With `--labels`, the teacher first trains on them for this long, and they fill part of a batch.
teacher_iters = 100
sampler_with_labels = dict(type='MultiSourceSampler', batch_size=8, source_ratio=[3, 5])
