# `mmhandobj adapt` with its defaults, scored on frames that it never saw.
seeds = [0, 1]
columns = {
    'IoU': 'hand/IoU_with_hands',
    'Hand AP': 'det/hand_AP',
    'Object AP': 'det/object_AP',
    'mAP': 'det/mAP',
}

visor = dict(data_root='data/visor', ann_file='annotations/val', data_prefix=dict(img='rgb_frames'))
masks, boxes = dict(visor, type='VisorMaskDataset'), dict(visor, type='VisorDataset')
tools = ('Scissors', 'Needle_driver', 'Forceps', 'Empty')
surgery = dict(
    type='HandObjectCocoDataset',
    data_root='data/surgery',
    data_prefix=dict(img='images'),
    rename={f'{side}_{tool}': 'hand' for side in ('Left', 'Right') for tool in tools},
)
surgery_train = dict(surgery, ann_file='train.json')
# The frames to adapt on, the 20 of them that have labels, and the frames to score on.
visor_masks, visor_boxes = (
    (dict(part, indices=40), dict(part, indices=[*range(0, 40, 2)]), dict(part, indices=-23))
    for part in (masks, boxes)
)
surgery_boxes = (
    surgery_train,
    dict(surgery_train, indices=[*range(0, 833, 42)]),
    dict(surgery, ann_file='val.json'),
)

frames, labels, test_set = visor_masks
row = dict(group='VISOR, masks', config='configs/zoo/hands-fast.py', test_set=test_set)
row['options'] = dict(load_from='hands-fast')
rows = [
    dict(row, name='`hands-fast`', train=False, seeds=[0]),
    dict(row, name='`adapt`', adapt=dict(frames=frames)),
    dict(row, name='`adapt --teacher sam`', adapt=dict(frames=frames, teacher='sam')),
    dict(row, name='`adapt --labels`', adapt=dict(frames=frames, labels=labels), seeds=[0]),
]

unadapted, fine_tuned, with_labels = '`hand-object-fast`', 'Fine-tuning', '`adapt --labels`'
for group, (frames, labels, test_set) in {
    'VISOR, boxes': visor_boxes,
    'Surgery, boxes': surgery_boxes,
}.items():
    row = dict(group=group, config='configs/finetune/hand-object-fast.py', test_set=test_set)
    rows += [
        dict(row, name=unadapted, train=False, seeds=[0]),
        dict(row, name=fine_tuned, options={'train_dataloader.dataset': labels}),
        dict(row, name=with_labels, adapt=dict(frames=frames, labels=labels)),
    ]
    if group.startswith('VISOR'):  # without labels, no model can know that boxes include the tool
        rows.append(dict(row, name='`adapt`', adapt=dict(frames=frames), seeds=[0]))

# Surgery's val has other participants. These are the same ones, between the frames that were used.
used = {*surgery_boxes[1]['indices'], *((2 * index + 1) * 833 // 600 for index in range(300))}
between = dict(surgery_train, indices=[index for index in range(0, 833, 2) if index not in used])
row = dict(row, test_set=between, train=False)
rows.append(dict(row, name=f'{unadapted}, same videos', seeds=[0]))
rows += [dict(row, name=f'{name}, same videos', after=name) for name in (fine_tuned, with_labels)]

tables = [
    dict(title='Segmentor', groups=['VISOR, masks'], show=['IoU']),
    dict(title='Detector', groups=['VISOR, boxes', 'Surgery, boxes'], show=list(columns)[1:]),
]
