_base_ = './unbiased-teacher_r18_surgery.py'

mix = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
labelled, unlabelled = _base_.train_dataloader.dataset.datasets
labelled.pipeline.insert(-1, mix)
# Never the teacher's view, from which the pseudo boxes come.
unlabelled.pipeline[-1].unsup_student.insert(0, mix)
