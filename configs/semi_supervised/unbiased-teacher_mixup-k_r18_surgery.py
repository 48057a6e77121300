_base_ = './unbiased-teacher_r18_surgery.py'

# As in the paper, the external set is EPIC-KITCHENS. Its two classes are not surgery's, so they
# are added to them; having no labels in the test set, they are not scored.
metainfo = dict(classes=(*_base_.metainfo.classes, 'hand', 'object'))
model = dict(detector=dict(roi_head=dict(bbox_head=dict(num_classes=10))))
test_dataloader = dict(dataset=dict(metainfo=metainfo))

external = dict(
    type='VisorDataset',
    data_root='data/visor',
    ann_file='annotations/val',
    data_prefix=dict(img='rgb_frames/val'),
    metainfo=metainfo,
)
labelled, unlabelled = _base_.train_dataloader.dataset.datasets
labelled.metainfo = unlabelled.metainfo = metainfo
labelled.pipeline.insert(-1, dict(type='LabelledMixUp', dataset=external))
