_base_ = [
    '../_base_/models/hand-object_r18_light.py',
    '../_base_/datasets/surgery.py',
    '../_base_/schedules/det_light.py',
    '../_base_/det_runtime.py',
]

model = dict(roi_head=dict(bbox_head=dict(num_classes=8), attribute_head=None))
train_dataloader = dict(dataset=dict(share=dict(percent=5, seed=0)))
