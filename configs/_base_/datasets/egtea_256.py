# The paper trains on all of EGTEA, and scores on its six target sets.
_base_ = './utg_256.py'

train_dataloader = dict(dataset=dict(data_root='data/EGTEA', layout='egtea'))
