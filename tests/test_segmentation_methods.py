"""Every shipped segmentation method takes real training steps, on a small network."""

import copy
from math import log
from pathlib import Path

import pytest
import torch
from mmengine.logging import MessageHub
from support import changed_parts, run_on_two_ranks, snapshot, weights

from mmhandobj.apis import load_config, run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.demo.run import demo_config
from mmhandobj.models.segmentors.translation import PatchDiscriminator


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
    cfg = on_demo_data(name, demo_dir, tmp_path)
    cfg.train_cfg.max_epochs, cfg.param_scheduler = 12, None
    cfg.default_hooks.checkpoint.interval = 100
    runner = run_training(cfg)
    losses = runner.message_hub.get_scalar('train/decode.loss_mask').data[0]
    assert losses[-3:].mean() < 0.9 * losses[:3].mean()
    assert runner.model.shape_prior is None


@pytest.mark.parametrize(
    'name',
    [
        'ablation/cnn-uma_r18_utg-to-yhg',
        'ablation/bayesian-uma_r18_utg-to-yhg',
        'uma/uma_light_r18_utg-to-yhg',
        'baselines/cbst_r18_utg-to-yhg',
        'baselines/cbst-sp_r18_utg-to-yhg',
        'beyond/adapt_dinov2-s_wild-to-yhg',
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
    segmentor = {'backbone', 'decode_head', 'output_discriminator'}
    for stage, trained in enumerate([{'translator'}, segmentor, segmentor]):
        MessageHub.get_current_instance().update_info('epoch', stage)
        before = snapshot(runner.model)
        losses = runner.model.train().train_step(batch, optimizer)
        assert changed_parts(before, snapshot(runner.model)) == trained
        assert ('loss_mask' in losses) == (stage > 0)

    # Only self-training reads the target's pseudo-labels.
    all_hand = copy.deepcopy(batch)
    for sample in all_hand['data_samples']:
        if sample.get('is_target'):
            sample.gt_sem_seg.data = torch.ones_like(sample.gt_sem_seg.data)
    for stage, reads_them in ((1, False), (2, True)):
        MessageHub.get_current_instance().update_info('epoch', stage)
        first, second = (
            runner.model(**runner.model.data_preprocessor(copy.deepcopy(each), True), mode='loss')
            for each in (batch, all_hand)
        )
        assert (abs(first['loss_mask'] - second['loss_mask']) > 0.01) == reads_them

    for stage in range(3):  # a batch of one domain
        MessageHub.get_current_instance().update_info('epoch', stage)
        alone = {key: values[:1] for key, values in batch.items()}
        assert runner.model.train_step(alone, optimizer)['loss'].isfinite()


def test_every_stage_of_bdl_runs_on_two_ranks(demo_dir, source_checkpoint, tmp_path):
    cfg = on_demo_data('baselines/bdl_r18_utg-to-yhg', demo_dir, tmp_path / 'run')
    cfg.load_from, cfg.train_cfg.max_epochs = str(source_checkpoint), 3
    cfg.model.update(channels=4, schedule=['translate', 'align', 'self-train'])
    cfg.dump(tmp_path / 'bdl.py')
    run_on_two_ranks('train', tmp_path / 'bdl.py')
    after = weights(tmp_path / 'run/adapted.pth')
    assert after['translator.to_target.output.weight'].any()  # it starts at zero
    source = {name: value for name, value in weights(source_checkpoint).items() if name in after}
    assert changed_parts(source, after) == {'backbone', 'decode_head'}


def test_the_patch_discriminator_and_its_generator_pull_opposite_ways():
    critic = PatchDiscriminator(1, channels=1, depth=1)
    critic.layers = torch.nn.Identity()  # so its inputs are its logits
    real, fake = torch.tensor([0.7]).logit(), torch.tensor([0.2]).logit()
    assert critic.loss(real, fake).item() == pytest.approx(-log(0.7) - log(0.8))
    assert critic.fooling_loss(fake).item() == pytest.approx(-log(0.2))
