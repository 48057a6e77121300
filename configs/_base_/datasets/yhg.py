_base_ = './utg.py'

train_dataloader = dict(dataset=dict(data_root='data/Yale_Human_Grasp'))
test_dataloader = dict(dataset=dict(data_root='data/Yale_Human_Grasp'))
