_base_ = [
    '../_base_/models/light_r18.py',
    '../_base_/datasets/utg.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]
