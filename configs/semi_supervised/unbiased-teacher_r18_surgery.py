_base_ = './supervised_r18_surgery.py'

model = dict(
    _delete_=True,
    type='UnbiasedTeacher',
    detector=_base_.model,
    data_preprocessor=dict(
        type='MultiBranchDataPreprocessor', data_preprocessor=_base_.model.data_preprocessor
    ),
    semi_train_cfg=dict(cls_pseudo_thr=0.7, unsup_weight=1.0),
)
custom_hooks = [dict(type='TeacherHook', burn_in=400, keep_rate=0.99)]

labelled = dict(_base_.train_dataloader.dataset, pipeline=[*_base_.geometry, _base_.labelled_views])
unlabelled = dict(
    labelled,
    share=dict(labelled['share'], labelled=False),
    pipeline=[*_base_.geometry, _base_.unlabelled_views],
)
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 1]),
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, unlabelled]),
)
