# Where the files of 100DOH and MECCANO are. Each entry updates a dataset's config.
doh = dict(type='DohVocDataset', data_root='data/VOCdevkit2007_handobj_100K/VOC2007')
doh_train = dict(doh, ann_file='ImageSets/Main/trainval.txt')
doh_test = dict(doh, ann_file='ImageSets/Main/test.txt')
# Its frames are kitchens already, so the paper mixes in Something-Something.
doh_backgrounds = 'data/backgrounds_ssv2'

meccano = dict(type='MeccanoDataset', data_root='data/MECCANO', data_prefix=dict(img='frames'))
meccano_annotations = 'MECCANO_active_objects_annotations/instances_meccano_{}.json'
meccano_train = dict(meccano, ann_file=meccano_annotations.format('train'))
meccano_test = dict(meccano, ann_file=meccano_annotations.format('test'))
