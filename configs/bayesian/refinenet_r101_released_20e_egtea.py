_base_ = [
    '../_base_/models/refinenet_r101_released.py',
    '../_base_/datasets/egtea_256.py',
    '../_base_/schedules/paper_source_20e.py',
    '../_base_/seg_runtime.py',
]
