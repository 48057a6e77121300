# The input of the UMA paper: squashed to 256x256, with no augmentation.
_base_ = './utg.py'

load_image, load_mask = dict(type='LoadImageFromFile'), dict(type='LoadHandMask')
resize = dict(type='Resize', scale=(256, 256), keep_ratio=False, interpolation='bicubic')
pack = dict(type='PackSegInputs')

train_dataloader = dict(dataset=dict(pipeline=[load_image, load_mask, resize, pack]))
test_dataloader = dict(dataset=dict(pipeline=[load_image, resize, load_mask, pack]))
test_evaluator = dict(size=(256, 256))
