# Not in the paper.
_base_ = './uma_refinenet_r101_egtea-to-yhg.py'

train_dataloader = dict(dataset=dict(images='data/visor/rgb_frames/train'))
test_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='VisorMaskDataset',
        data_root='data/visor',
        ann_file='annotations/val',
        data_prefix=dict(img='rgb_frames/val'),
        test_mode=True,
        pipeline=_base_.test_dataloader.dataset.pipeline,
    )
)
