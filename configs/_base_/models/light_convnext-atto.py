_base_ = './light_r18.py'

model = dict(
    data_preprocessor=dict(type='PastingPreProcessor', size=(256, 352), paste_prob=0.5),
    backbone=dict(name='convnext_atto.d2_in1k', out_indices=(0, 1, 2, 3)),
    decode_head=dict(in_channels=(40, 80, 160, 320), channels=32, dropout_ratio=0.1),
    shape_prior=None,
)
