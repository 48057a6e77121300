_base_ = '../hand_object/shan_r101_c4_lab.py'

_base_.train_dataloader.dataset.pipeline.insert(-1, _base_.background_mixup)
