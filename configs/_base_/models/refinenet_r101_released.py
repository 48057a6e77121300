# The network of the authors' code, which has no shape prior.
_base_ = './refinenet_r101.py'

model = dict(
    data_preprocessor=dict(mean=[127.5] * 3, std=[127.5] * 3, bgr_to_rgb=False),
    backbone=dict(block_dropout=0.5),
    decode_head=dict(rcu_dropout=0.0, input_dropout=0.5, dropout_ratio=0.5),
    shape_prior=None,
    norm_stats='image',
)
