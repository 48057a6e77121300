_base_ = './unbiased-teacher_r18_surgery.py'

mix = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
labelled = dict(_base_.labelled, pipeline=[*_base_.geometry, mix, _base_.labelled_views])
# Only the student's view is mixed: the pseudo boxes come from the teacher's.
unlabelled_views = dict(_base_.unlabelled_views, unsup_student=[mix, _base_.strong, _base_.pack])
unlabelled = dict(_base_.unlabelled, pipeline=[*_base_.geometry, unlabelled_views])
train_dataloader = dict(dataset=dict(datasets=[labelled, unlabelled]))
