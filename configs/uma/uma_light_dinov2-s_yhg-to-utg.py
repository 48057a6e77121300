_base_ = './uma_light_dinov2-s_utg-to-yhg.py'

load_from = 'work_dirs/light_dinov2-s_6e_yhg/epoch_6.pth'
train_dataloader = dict(dataset=dict(images='data/UTG/train'))
test_dataloader = dict(dataset=dict(data_root='data/UTG'))
