_base_ = [
    '../_base_/models/hand-object_r18_light.py',
    '../_base_/datasets/coco_hands.py',
    '../_base_/schedules/det_light.py',
    '../_base_/det_runtime.py',
]
