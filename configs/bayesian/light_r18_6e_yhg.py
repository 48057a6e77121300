_base_ = [
    '../_base_/models/light_r18.py',
    '../_base_/datasets/yhg.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]
