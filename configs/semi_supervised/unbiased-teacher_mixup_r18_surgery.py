_base_ = './unbiased-teacher_r18_surgery.py'

labelled = _base_.train_dataloader.dataset.datasets[0]
mix = dict(type='LabelledMixUp', dataset=dict(labelled, pipeline=[]))
labelled.pipeline.insert(-1, mix)
