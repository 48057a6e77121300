_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(
    dataset=dict(
        images=[dict(type='HandMaskDataset', data_root='data/GTEA', layout='gtea', split='train')]
    )
)
test_dataloader = dict(dataset=dict(data_root='data/GTEA', layout='gtea'))
