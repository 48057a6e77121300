"""Every shipped segmentation method takes real training steps, on a small network."""

from pathlib import Path

import pytest
import torch
from mmengine.logging import MessageHub
from support import changed_parts, snapshot, weights

from mmhandobj.apis import load_config, run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.demo.run import demo_config


def on_demo_data(name, demo_dir, work_dir):
    """The shipped config, with the demo's network and images."""
    cfg, small = (
        load_config(f'configs/{name}.py', work_dir=work_dir),
        demo_config('source', demo_dir),
    )
    cfg.model.backbone = small.model.backbone
    cfg.model.decode_head.update(in_channels=(16, 32, 64, 128), channels=24, upsample=None)
    cfg.train_dataloader.update(num_workers=0, persistent_workers=False, batch_size=4)
    cfg.train_cfg.max_epochs = 1

    def relocate(node):
        if isinstance(node, dict):
            if node.get('type') == 'HandMaskDataset':
                node.update(data_root=str(demo_dir / 'data/source'), indices=2)
            if node.get('type') == 'TargetImageDataset':
                node.update(images=str(demo_dir / 'data/target/train'), indices=2)
            if node.get('type') == 'HandShapePrior':
                node.update(channels=8)
        for child in node.values() if isinstance(node, dict) else node:
            if isinstance(child, dict | list):
                relocate(child)

    relocate(cfg._cfg_dict)
    return cfg


@pytest.mark.parametrize('name', ['ablation/cnn_r18_utg', 'ablation/bayesian_r18_utg'])
def test_the_source_models_train(name, demo_dir, tmp_path):
    runner = run_training(on_demo_data(name, demo_dir, tmp_path))
    assert runner.message_hub.get_scalar('train/decode.loss_mask').current() > 0
    assert runner.model.shape_prior is None


@pytest.mark.parametrize(
    'name',
    [
        'ablation/cnn-uma_r18_utg-to-yhg',
        'ablation/bayesian-uma_r18_utg-to-yhg',
        'uma/uma_light_r18_utg-to-yhg',
        'baselines/cbst_r18_utg-to-yhg',
        'beyond/adapt_dinov2-s_utg-to-yhg',
    ],
)
def test_each_adaptation_changes_the_segmentor(name, demo_dir, source_checkpoint, tmp_path):
    cfg = on_demo_data(name, demo_dir, tmp_path)
    cfg.load_from = str(source_checkpoint)
    run_training(cfg)
    after = weights(tmp_path / 'adapted.pth')
    assert changed_parts(after, weights(source_checkpoint)) == {'backbone', 'decode_head'}
    assert len(list(Path(tmp_path, 'pseudo_labels').iterdir())) == 2


def test_each_stage_of_bdl_trains_its_own_networks(demo_dir, source_checkpoint, tmp_path):
    cfg = on_demo_data('baselines/bdl_r18_utg-to-yhg', demo_dir, tmp_path)
    cfg.load_from = str(source_checkpoint)
    cfg.model.update(channels=4, schedule=['translate', 'align', 'self-train'])
    runner = build_runner(cfg)
    runner.load_or_resume()
    (hook,) = (hook for hook in runner.hooks if type(hook).__name__ == 'UMAHook')
    hook.before_train(runner)
    optimizer, batch = (
        runner.build_optim_wrapper(cfg.optim_wrapper),
        next(iter(runner.train_dataloader)),
    )
    segmentor, mask_losses = {'backbone', 'decode_head', 'output_discriminator'}, []
    for stage, trained in enumerate([{'translator'}, segmentor, segmentor]):
        MessageHub.get_current_instance().update_info('epoch', stage)
        before = snapshot(runner.model)
        losses = runner.model.train().train_step(batch, optimizer)
        assert changed_parts(before, snapshot(runner.model)) == trained
        mask_losses.append(losses.get('loss_mask'))
    assert mask_losses[0] is None
    assert torch.stack(mask_losses[1:]).gt(0).all()

    for stage in range(3):  # a batch of one domain
        MessageHub.get_current_instance().update_info('epoch', stage)
        alone = {key: values[:1] for key, values in batch.items()}
        assert runner.model.train_step(alone, optimizer)['loss'].isfinite()
