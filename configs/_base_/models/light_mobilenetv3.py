_base_ = './light_r18.py'

model = dict(
    data_preprocessor=dict(type='PastingPreProcessor', size=(256, 352), paste_prob=0.4),
    backbone=dict(name='mobilenetv3_large_100.ra_in1k', out_indices=(1, 2, 3, 4)),
    decode_head=dict(in_channels=(24, 40, 112, 960), channels=32, dropout_ratio=0.1),
    shape_prior=None,
)
