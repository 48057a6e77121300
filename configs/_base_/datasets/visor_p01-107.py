# One VISOR video: its first 42 labelled frames train, and its last 21 test.
_base_ = './det_views.py'

geometry = [
    _base_.load_image,
    _base_.load_boxes,
    dict(type='RandomResize', scale=(448, 252), ratio_range=(0.75, 1.25), keep_ratio=True),
    dict(type='RandomCrop', crop_size=(448, 252), allow_negative_crop=True),
    dict(type='RandomFlip', prob=0.5),
]
resize = dict(type='Resize', scale=(448, 252), keep_ratio=True)
visor = dict(
    type='VisorDataset',
    data_root='data/visor',
    ann_file='annotations/val/P01_107.json',
    data_prefix=dict(img='rgb_frames/val/P01'),
)
train_dataloader = dict(dataset=dict(visor, indices=42, pipeline=geometry + _base_.weak_or_strong))
test_dataloader = dict(
    dataset=dict(
        visor,
        indices=-21,
        test_mode=True,
        pipeline=[_base_.load_image, resize, _base_.load_boxes, _base_.pack],
    )
)
