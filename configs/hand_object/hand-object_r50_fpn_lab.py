_base_ = [
    '../_base_/models/hand-object_r50_fpn.py',
    '../_base_/datasets/lab.py',
    '../_base_/schedules/det_20k.py',
    '../_base_/det_runtime.py',
]
