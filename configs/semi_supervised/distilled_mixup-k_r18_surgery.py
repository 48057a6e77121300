_base_ = './distilled_r18_surgery.py'

# VISOR's two classes are added to surgery's. They have no labels in the test set, and no score.
visor_classes = ('hand', 'object')
metainfo = dict(classes=(*_base_.metainfo.classes, *visor_classes))
model = dict(roi_head=dict(bbox_head=dict(num_classes=10)))
test_dataloader = dict(dataset=dict(metainfo=metainfo))

external = dict(
    type='VisorDataset',
    data_root='data/visor',
    ann_file='annotations/val',
    data_prefix=dict(img='rgb_frames/val'),
    metainfo=metainfo,
)
pipeline = [*_base_.geometry, dict(type='LabelledMixUp', dataset=external), *_base_.weak_or_strong]
labelled = dict(_base_.labelled, metainfo=metainfo, pipeline=pipeline)
soft_labelled = dict(_base_.soft_labelled, metainfo=metainfo, unlabelled_classes=visor_classes)
train_dataloader = dict(dataset=dict(datasets=[labelled, soft_labelled]))
