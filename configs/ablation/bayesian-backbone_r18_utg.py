# Dropout inside each block of the backbone too, where the authors' code has it.
_base_ = './bayesian_r18_utg.py'

model = dict(backbone=dict(block_dropout=0.2))
