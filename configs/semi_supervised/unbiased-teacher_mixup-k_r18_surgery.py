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
mix = dict(type='LabelledMixUp', dataset=external)
labelled = dict(
    _base_.labelled, metainfo=metainfo, pipeline=[*_base_.geometry, mix, _base_.labelled_views]
)
unlabelled = dict(_base_.unlabelled, metainfo=metainfo)
train_dataloader = dict(dataset=dict(datasets=[labelled, unlabelled]))
