# What one of mmdet's own COCO configs needs to train on `surgery` with BackgroundMixUp.
_base_ = './surgery_classes.py'

custom_imports = dict(imports=['mmhandobj'])
surgery = dict(data_root='data/surgery', data_prefix=dict(img='images'), metainfo=_base_.metainfo)
surgery_train = dict(surgery, ann_file='train.json')
surgery_val = dict(surgery, ann_file='val.json')

# The end of a training pipeline, and the steps that it replaces. There is no flip, because the
# classes name the side of the hand.
background_mixup = dict(type='BackgroundMixUp', backgrounds='data/backgrounds')
mix_and_pack = [background_mixup, dict(type='PackDetInputs')]
replaced_steps = ('RandomFlip', 'PackDetInputs')
