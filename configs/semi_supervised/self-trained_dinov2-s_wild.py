# The large teacher goes on from its own labels of the unlabelled frames.
_base_ = './teacher_dinov2-s_wild.py'

load_from = 'work_dirs/teacher_dinov2-s_wild/iter_220.pth'
labelled = dict(_base_.labelled, pipeline=_base_.pipeline)
pseudo_labelled = dict(
    type='PseudoLabelledDataset',
    images=_base_.unlabelled,
    teacher=load_from,
    like=_base_.labelled,
    pipeline=_base_.pipeline,
)
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 3]),
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, pseudo_labelled]),
)
