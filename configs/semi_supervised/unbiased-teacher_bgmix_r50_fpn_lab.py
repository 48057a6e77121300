_base_ = [
    '../_base_/models/unbiased-teacher_r50_fpn.py',
    '../_base_/datasets/lab.py',
    '../_base_/schedules/det_20k.py',
    '../_base_/det_runtime.py',
]

labelled = _base_.train_dataloader.dataset
unlabelled = dict(type='UnlabelledImageDataset', images='data/lab/unlabelled')
_base_.unlabelled_views.unsup_student.insert(0, _base_.background_mixup)
train_dataloader = dict(
    sampler=dict(type='MultiSourceSampler', batch_size=8, source_ratio=[1, 1]),
    dataset=dict(
        _delete_=True,
        type='ConcatDataset',
        datasets=[
            dict(
                labelled,
                pipeline=[*_base_.geometry, _base_.background_mixup, _base_.labelled_views],
            ),
            dict(unlabelled, pipeline=[*_base_.geometry, _base_.unlabelled_views]),
        ],
    ),
)
