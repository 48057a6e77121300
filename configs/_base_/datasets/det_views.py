# The steps that the detection pipelines are made of.
load_image, load_boxes = dict(type='LoadImageFromFile'), dict(type='LoadHandAnnotations')
pack = dict(type='PackHandInputs')

# Unbiased Teacher's strong view.
strong = dict(
    type='PhotometricJitter',
    erasures=[
        dict(prob=0.7, area=(0.05, 0.2), ratio=(0.3, 3.3)),
        dict(prob=0.5, area=(0.02, 0.2), ratio=(0.1, 6)),
        dict(prob=0.3, area=(0.02, 0.2), ratio=(0.05, 8)),
    ],
)
# Supervised training sees the same two views of its labels as the student does.
weak_or_strong = [dict(type='RandomApply', transforms=[strong], prob=0.5), pack]
branches = ['sup', 'sup_strong', 'unsup_teacher', 'unsup_student']
labelled_views = dict(
    type='MultiBranch', branch_field=branches, sup=[pack], sup_strong=[strong, pack]
)
unlabelled_views = dict(
    type='MultiBranch', branch_field=branches, unsup_teacher=[pack], unsup_student=[strong, pack]
)

# The light configs load a batch in 20 to 30 ms, which does not repay a worker process.
train_dataloader = dict(batch_size=8, num_workers=0, sampler=dict(type='InfiniteSampler'))
test_dataloader = dict(
    batch_size=4, num_workers=0, sampler=dict(type='DefaultSampler', shuffle=False)
)
test_evaluator = dict(type='HandObjectMetric')
test_cfg = dict(type='TestLoop')
