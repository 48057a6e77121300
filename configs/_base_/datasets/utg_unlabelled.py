_base_ = './yhg_unlabelled.py'

train_dataloader = dict(dataset=dict(images='data/UTG/train'))
test_dataloader = dict(dataset=dict(data_root='data/UTG'))
