# Table 1, "CNN + uma": the uncertainty is the softmax's p(1 - p).
_base_ = './bayesian-uma_r18_utg-to-yhg.py'

load_from = 'work_dirs/cnn_r18_utg/epoch_6.pth'
model = dict(type='HandSegmentor', decode_head=dict(dropout_ratio=0.0))
