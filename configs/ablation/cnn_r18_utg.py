# Table 1, "CNN": no dropout and no shape prior.
_base_ = './bayesian_r18_utg.py'

model = dict(type='HandSegmentor', decode_head=dict(dropout_ratio=0.0))
