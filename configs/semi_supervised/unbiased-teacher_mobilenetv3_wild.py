_base_ = './supervised_mobilenetv3_wild.py'

# That run is the burn-in.
load_from = 'work_dirs/supervised_mobilenetv3_wild/iter_600.pth'
model = dict(
    _delete_=True,
    type='UnbiasedTeacher',
    detector=_base_.model,
    data_preprocessor=dict(
        type='MultiBranchDataPreprocessor', data_preprocessor=_base_.model.data_preprocessor
    ),
    semi_train_cfg=dict(cls_pseudo_thr=0.7, unsup_weight=1.0),
)
custom_hooks = [dict(type='TeacherHook', burn_in=0, keep_rate=0.99)]

views = dict(type='MultiBranch', branch_field=['sup', 'unsup_teacher', 'unsup_student'])
strong = [*_base_.recolour, _base_.pack]
labelled = dict(_base_.labelled, pipeline=[*_base_.geometry, dict(views, sup=strong)])
unlabelled_views = dict(views, unsup_teacher=[_base_.pack], unsup_student=strong)
unlabelled = dict(_base_.unlabelled, pipeline=[*_base_.geometry, unlabelled_views])
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 1]),
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, unlabelled]),
)
