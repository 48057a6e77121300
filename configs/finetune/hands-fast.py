# Fine-tunes `hands-fast` on the COCO polygons in `labels/`.
_base_ = [
    '../_base_/models/light_mobilenetv3.py',
    '../_base_/datasets/any_frames.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

load_from = 'hands-fast'
model = dict(backbone=dict(pretrained=False))
labels = dict(type='CocoMaskDataset', data_root='labels', data_prefix=dict(img='images'))
train_dataloader = dict(
    dataset=dict(labels, ann_file='annotations.json', pipeline=_base_.labelled.pipeline)
)
test_dataloader = dict(
    dataset=dict(
        labels, _delete_=True, ann_file='val.json', pipeline=_base_.test_dataloader.dataset.pipeline
    )
)
optim_wrapper = dict(optimizer=dict(lr=5e-4), paramwise_cfg=dict(lr_mult=dict(backbone=0.2)))
