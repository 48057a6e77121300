_base_ = '../hand_object/hand-object_r18_visor.py'

mix = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
_base_.train_dataloader.dataset.pipeline.insert(-2, mix)
