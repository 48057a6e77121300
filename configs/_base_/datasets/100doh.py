_base_ = './lab.py'

doh = dict(type='DohVocDataset', data_root='data/VOCdevkit2007_handobj_100K/VOC2007')
train_dataloader = dict(dataset=dict(doh, ann_file='ImageSets/Main/trainval.txt'))
test_dataloader = dict(dataset=dict(doh, ann_file='ImageSets/Main/test.txt'))
test_evaluator = dict(inclusive=True)
# These frames are kitchens already, so the paper mixes in Something-Something.
background_mixup = dict(backgrounds='data/backgrounds_ssv2')
