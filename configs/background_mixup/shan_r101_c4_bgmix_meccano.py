_base_ = '../hand_object/shan_r101_c4_meccano.py'

_base_.train_dataloader.dataset.pipeline.insert(-1, _base_.background_mixup)
