# Table 1, "Bayesian CNN + uma". The config that it builds on is "+ uma + hs".
_base_ = '../uma/uma_light_r18_utg-to-yhg.py'

load_from = 'work_dirs/bayesian_r18_utg/epoch_6.pth'
model = dict(shape_prior=None)
