"""Two gloo processes give what one does, on counts that do not divide by two."""

import json

import pytest
import torch
from scenes import scenes_config
from support import changed_parts, cli, lines, run_on_two_ranks, weights

from mmhandobj.apis import run_test
from mmhandobj.demo.run import demo_config

on_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason='a GPU draws other dropout masks')


@on_cpu
@pytest.mark.parametrize('kind', ['segmentor', 'detector'])
def test_the_metrics_equal_one_processs(kind, request, demo_dir, scenes_dir, tmp_path):
    if kind == 'segmentor':
        cfg, checkpoint = (
            demo_config('source', demo_dir),
            request.getfixturevalue('source_checkpoint'),
        )
        cfg.test_evaluator = [cfg.test_evaluator, dict(type='UncertaintyMetric')]
    else:
        cfg, checkpoint = (
            scenes_config(scenes_dir, ''),
            request.getfixturevalue('detector_checkpoint'),
        )
    cfg.work_dir, cfg.test_dataloader.dataset.indices = str(tmp_path / 'two'), 5
    cfg.dump(tmp_path / 'config.py')
    run_on_two_ranks('test', tmp_path / 'config.py', checkpoint)
    (file,) = (tmp_path / 'two').glob('*/*.json')
    shared = json.loads(file.read_text())
    alone = run_test(cfg, checkpoint)
    assert {name: shared[name] for name in alone} == pytest.approx(alone, abs=1e-6)


def test_the_source_model_and_its_discriminator_train(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path), 2
    cfg.default_hooks.checkpoint.max_keep_ckpts = 2
    cfg.dump(tmp_path / 'config.py')
    run_on_two_ranks('train', tmp_path / 'config.py')
    pair = (weights(tmp_path / f'epoch_{epoch}.pth') for epoch in (1, 2))
    assert changed_parts(*pair) == {'backbone', 'decode_head', 'shape_prior'}


# torch's default timeout shrinks to 2 seconds, and the second rank starts its frames 5 late.
UNEVEN_PREDICT = """
import datetime, os, time
from torch.distributed import distributed_c10d
from mmhandobj.cli import main
from mmhandobj.io.frames import FrameSource

timeout = datetime.timedelta(seconds=2)
distributed_c10d._get_default_timeout = lambda backend: timeout
remaining = FrameSource.remaining
FrameSource.remaining = lambda *args: time.sleep(5 * int(os.environ['RANK'])) or remaining(*args)
main()
"""


@on_cpu
def test_predict_shares_out_its_files_and_waits_for_a_slow_rank(
    demo_dir, source_checkpoint, tmp_path
):
    command = 'predict', demo_dir / 'data/target/test', '--model', source_checkpoint, '--out'
    cli(*command, tmp_path / 'one')
    (tmp_path / 'uneven.py').write_text(UNEVEN_PREDICT)
    printed = run_on_two_ranks(*command, tmp_path / 'two', program=[tmp_path / 'uneven.py'])
    assert '2 frames' in printed
    assert '3 frames' in printed
    assert lines(tmp_path / 'two') == lines(tmp_path / 'one')
    for line in lines(tmp_path / 'one'):
        one, two = (tmp_path / run / line['mask'] for run in ('one', 'two'))
        assert one.read_bytes() == two.read_bytes()


LIST_THREADS = """
import glob, pathlib
from mmhandobj.cli import main

main()
print([pathlib.Path(name).read_text() for name in glob.glob('/proc/self/task/*/comm')])
"""


def test_no_thread_of_the_process_group_outlives_a_command(demo_dir, source_checkpoint, tmp_path):
    """One that is still there when Python exits can abort the process."""
    cfg = demo_config('source', demo_dir)
    cfg.work_dir = str(tmp_path)
    cfg.dump(tmp_path / 'config.py')
    (tmp_path / 'run.py').write_text(LIST_THREADS)
    arguments = 'test', tmp_path / 'config.py', source_checkpoint
    assert 'gloo_runloop' not in run_on_two_ranks(*arguments, program=[tmp_path / 'run.py'])
