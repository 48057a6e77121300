_base_ = './uma_refinenet_r101_egtea-to-edsh2.py'

test_dataloader = dict(dataset=dict(split='EDSHK'))
