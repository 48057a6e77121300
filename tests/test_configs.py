"""Every shipped config builds."""

import shutil

import pytest
import torch
from mmengine import load
from mmengine.dataset import Compose
from mmengine.infer import BaseInferencer
from mmengine.registry import DefaultScope
from support import build, changed_parts, weights

from mmhandobj.apis import load_config, run_training
from mmhandobj.apis.train.runs import build_runner
from mmhandobj.checkpoints import stored_config
from mmhandobj.study import load_study
from mmhandobj.utils.config_parts import find_part
from mmhandobj.utils.paths import CONFIG_DIR

CONFIGS = sorted(p for p in CONFIG_DIR.glob('*/*.py') if p.parent.name not in ('_base_', 'studies'))


@pytest.mark.parametrize('path', CONFIGS, ids=lambda path: path.stem)
def test_the_model_builds_from_the_text_that_its_checkpoints_hold(path):
    cfg = load_config(path)
    stored = stored_config(dict(meta=dict(cfg=cfg.pretty_text)), path)
    assert stored.model == cfg.model
    with torch.device('meta'):
        model = build(stored.model, cfg.default_scope)
    with DefaultScope.overwrite_default_scope(cfg.default_scope):
        assert Compose(stored.test_dataloader.dataset.pipeline).transforms
    assert any(parameter.requires_grad for parameter in model.parameters())


@pytest.mark.parametrize(
    'file', sorted(CONFIG_DIR.glob('*/metafile.yml')), ids=lambda f: f.parent.name
)
def test_a_metafile_lists_its_folder(file):
    listed = {model['Config'] for model in load(file)['Models']}
    assert listed == {
        f'configs/{file.parent.name}/{path.name}' for path in file.parent.glob('*.py')
    }


def test_the_model_index_lists_every_config():
    listed = BaseInferencer.list_models('mmhandobj')
    assert sorted(listed) == sorted(path.stem for path in CONFIGS if path.parent.name != 'demo')


@pytest.mark.parametrize(
    'path', sorted(CONFIG_DIR.glob('studies/*.py')), ids=lambda path: path.stem
)
def test_no_two_runs_of_a_study_are_the_same(path, tmp_path):
    jobs = load_study(path, tmp_path).jobs
    distinct = [job for job in jobs if 'x' not in job.notes]  # a curve may pass through a row
    assert len({job.key for job in distinct}) == len(distinct) > 1


def test_the_mixup_baseline_draws_only_on_the_labelled_share(tmp_path):
    for job in load_study('configs/studies/surgery_few_labels.py', tmp_path).jobs:
        if job.row == '+ Mixup':
            labelled, unlabelled = job.cfg.train_dataloader.dataset.datasets
            assert find_part(labelled.pipeline, 'LabelledMixUp').dataset.share == labelled.share
            assert labelled.share.seed == unlabelled.share.seed == job.seed


@pytest.mark.parametrize('name', ['refinenet_r101', 'refinenet_r101_released'])
def test_the_refinenet_recipes_train_and_adapt_at_a_small_size(name, demo_dir, tmp_path):
    widths = (8, 8, 16, 16)
    small = {
        'model.backbone': dict(name='resnet10t', pretrained=False, channels=widths, stem_width=8),
        'model.decode_head': dict(in_channels=widths, channels=4),
        'train_cfg.max_epochs': 1,
        'train_dataloader': dict(num_workers=0, persistent_workers=False, dataset=dict(indices=2)),
    }
    source = load_config(f'configs/bayesian/{name}_20e_utg.py', small, tmp_path)
    source.train_dataloader.dataset.data_root = str(demo_dir / 'data/source')
    run_training(source)
    uma = load_config(f'configs/uma/uma_{name}_utg-to-yhg.py', small, tmp_path / 'uma')
    uma.train_dataloader.dataset.images = str(demo_dir / 'data/target/train')
    uma.load_from = str(tmp_path / 'epoch_1.pth')
    run_training(uma)
    before, after = weights(uma.load_from), weights(tmp_path / 'uma/adapted.pth')
    assert changed_parts(before, after) == {'backbone', 'decode_head'}


@pytest.mark.parametrize(
    'name',
    ['background_mixup/shan_r101_c4_bgmix', 'semi_supervised/unbiased-teacher_bgmix_r50_fpn'],
)
def test_the_paper_size_detectors_take_a_step_on_lab_data(name, scenes_dir, tmp_path, monkeypatch):
    shutil.copytree(scenes_dir, tmp_path / 'data/lab', ignore=shutil.ignore_patterns('overfit'))
    shutil.copytree(scenes_dir / 'images', tmp_path / 'data/lab/unlabelled')
    shutil.copytree(scenes_dir / 'backgrounds', tmp_path / 'data/backgrounds_epic')
    monkeypatch.chdir(tmp_path)
    cfg = load_config(f'configs/{name}_lab.py', {'train_dataloader.num_workers': 0})
    dataset = cfg.train_dataloader.dataset
    for part in dataset.get('datasets', [dataset]):
        find_part(part.pipeline, 'Resize').scale = (128, 96)
    cfg.model.get('detector', cfg.model).train_cfg.rcnn.sampler.update(num=8, pos_fraction=0.75)
    runner = build_runner(cfg)
    if 'detector' in cfg.model:
        runner.model.has_teacher.fill_(True)
    # In fp16, a GPU would skip the first step.
    optimizer = runner.build_optim_wrapper(dict(cfg.optim_wrapper, type='OptimWrapper'))
    head = getattr(runner.model, 'student', runner.model).roi_head.attribute_head
    before = head.side.bias.item()
    losses = runner.model.train().train_step(next(iter(runner.train_dataloader)), optimizer)
    assert losses['loss'].isfinite()
    assert head.side.bias.item() != before
    assert head.learned[:2].all()  # the labels of side and contact reached it
    assert ('unsup_loss_cls' in losses) == ('detector' in cfg.model)
