_base_ = './lab.py'

meccano = dict(type='MeccanoDataset', data_root='data/MECCANO')
annotations = 'MECCANO_active_objects_annotations/instances_meccano_{}.json'
train_dataloader = dict(
    dataset=dict(meccano, ann_file=annotations.format('train'), data_prefix=dict(img='frames'))
)
test_dataloader = dict(
    dataset=dict(meccano, ann_file=annotations.format('test'), data_prefix=dict(img='frames'))
)
