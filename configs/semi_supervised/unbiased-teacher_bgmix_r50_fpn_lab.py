_base_ = [
    '../_base_/models/unbiased-teacher_r50_fpn.py',
    '../_base_/datasets/lab.py',
    '../_base_/schedules/det_20k.py',
    '../_base_/det_runtime.py',
]

mix = _base_.background_mixup
labelled = dict(
    _base_.train_dataloader.dataset, pipeline=[*_base_.geometry, mix, _base_.labelled_views]
)
# Only the student's view is mixed: the pseudo boxes come from the teacher's.
unlabelled_views = dict(_base_.unlabelled_views, unsup_student=[mix, _base_.strong, _base_.pack])
unlabelled = dict(
    type='UnlabelledImageDataset',
    images='data/lab/unlabelled',
    pipeline=[*_base_.geometry, unlabelled_views],
)
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 1]),
    dataset=dict(_delete_=True, type='ConcatDataset', datasets=[labelled, unlabelled]),
)
