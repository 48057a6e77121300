# Not in the paper.
_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(dataset=dict(images='data/EgoHOS/train/image'))
test_dataloader = dict(
    dataset=dict(data_root='data/EgoHOS', layout='egohos', split='test_indomain')
)
