_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(dataset=dict(images='data/EDSH/EDSH1/img'))
test_dataloader = dict(dataset=dict(data_root='data/EDSH', layout='edsh', split='EDSH2'))
