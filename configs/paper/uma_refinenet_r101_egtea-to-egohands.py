_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(
    dataset=dict(images=[dict(type='EgoHandsDataset', data_root='data/EgoHands', split='train')])
)
test_dataloader = dict(dataset=dict(type='EgoHandsDataset', data_root='data/EgoHands'))
