# Table 1, "Bayesian CNN".
_base_ = '../bayesian/light_r18_6e_utg.py'

model = dict(shape_prior=None)
