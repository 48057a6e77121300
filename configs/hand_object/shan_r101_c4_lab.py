_base_ = [
    '../_base_/models/shan_r101_c4.py',
    '../_base_/datasets/lab.py',
    '../_base_/schedules/shan_10e.py',
    '../_base_/det_epoch_runtime.py',
]

load_from = 'checkpoints/shan_r101_c4.pth'  # from `mmhandobj convert`
train_dataloader = dict(batch_size=1, sampler=dict(type='DefaultSampler'))
