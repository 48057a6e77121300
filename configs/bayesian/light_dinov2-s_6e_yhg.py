_base_ = './light_dinov2-s_6e_utg.py'

train_dataloader = test_dataloader = dict(dataset=dict(data_root='data/Yale_Human_Grasp'))
