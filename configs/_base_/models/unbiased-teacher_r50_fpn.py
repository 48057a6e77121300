_base_ = './hand-object_r50_fpn.py'

model = dict(
    _delete_=True,
    type='UnbiasedTeacher',
    detector=_base_.model,
    data_preprocessor=dict(
        type='MultiBranchDataPreprocessor', data_preprocessor=_base_.model.data_preprocessor
    ),
    # The weight is that of the authors' VOC recipe; their 4 for COCO can diverge on small sets.
    semi_train_cfg=dict(cls_pseudo_thr=0.7, unsup_weight=2.0),
)
custom_hooks = [dict(type='TeacherHook', burn_in=2000, keep_rate=0.9996)]
