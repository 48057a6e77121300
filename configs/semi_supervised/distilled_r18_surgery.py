# The small detector learns from the labels, and from two teachers' soft labels of all the rest.
_base_ = './supervised_r18_surgery.py'

labelled = _base_.train_dataloader.dataset
soft_labelled = dict(
    type='SoftLabelledDataset',
    images=dict(labelled, share=dict(labelled['share'], labelled=False)),
    # With classes this alike, neither is the better one, and they make different mistakes.
    teachers=[
        'work_dirs/teacher_dinov2-s_surgery/iter_250.pth',
        'work_dirs/supervised_r18_surgery/iter_800.pth',
    ],
    like=labelled,
    metainfo=_base_.metainfo,
    pipeline=labelled['pipeline'],
)
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 3]),
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, soft_labelled]),
)
