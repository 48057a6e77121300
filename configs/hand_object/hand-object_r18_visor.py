_base_ = [
    '../_base_/models/hand-object_r18_light.py',
    '../_base_/datasets/visor_p01-107.py',
    '../_base_/schedules/det_light.py',
    '../_base_/det_runtime.py',
]

train_cfg = dict(max_iters=400)
