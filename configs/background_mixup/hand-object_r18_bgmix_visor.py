_base_ = '../hand_object/hand-object_r18_visor.py'

mix = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
train_dataloader = dict(dataset=dict(pipeline=[*_base_.geometry, mix, *_base_.weak_or_strong]))
