# Table 2, BDL: two turns of image translation, output-space alignment and self-training.
_base_ = './cbst_r18_utg-to-yhg.py'

turn = ['translate', 'align', 'self-train', 'self-train']
model = dict(type='BidirectionalSegmentor', schedule=['translate', *turn, *turn], channels=32)
train_cfg = dict(max_epochs=len(model['schedule']))
_base_.train_dataloader.dataset.datasets[1].pipeline[-1].meta_keys = ('img_shape', 'is_target')

selection = dict(type='ClassBalancedSelection', share=0.5, max_threshold=0.9)
custom_hooks = [dict(type='UMAHook', rule=selection, tolerance=0)]
optim_wrapper = dict(
    constructor='GroupedOptimConstructor',
    paramwise_cfg=dict(lr_mult=dict(translator=20, output_discriminator=10)),
)
