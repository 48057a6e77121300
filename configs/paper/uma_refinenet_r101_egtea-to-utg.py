_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(dataset=dict(images='data/UTG/train'))
test_dataloader = dict(dataset=dict(data_root='data/UTG'))
