"""A second run in the same folder never mixes results, and never destroys any."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from support import cli, lines, write_video

from mmhandobj.checkpoints.published import checkpoint_path
from mmhandobj.io.output_folder import locked


def grey_video(path, level, count=12):
    return write_video(path, [np.full((32, 48, 3), level, np.uint8)] * count)


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    """The command that resumes a `predict` whose overlay is not yet written."""
    monkeypatch.chdir(tmp_path)
    grey_video('a.mp4', 50, count=3)
    shutil.copy(checkpoint_path('hands-fast'), 'mine.safetensors')
    command = 'predict', 'a.mp4', '--model', 'mine.safetensors', '--out', 'out', '--resume'
    cli(*command)
    shutil.rmtree('out/overlays')
    return command


def test_other_content_under_the_same_names_is_refused(interrupted, tmp_path):
    settings = json.loads((tmp_path / 'out/run.json').read_text())
    weights = bytearray(checkpoint_path('hands-fast').read_bytes())
    assert settings['model_sha256'] == hashlib.sha256(weights).hexdigest()
    with pytest.raises(SystemExit, match='another mirror'):
        cli(*interrupted, '--mirror')
    grey_video('a.mp4', 60, count=3)
    with pytest.raises(SystemExit, match='another input'):
        cli(*interrupted)
    weights[-2] ^= 1
    (tmp_path / 'mine.safetensors').write_bytes(weights)
    with pytest.raises(SystemExit, match='another model'):
        cli(*interrupted)
    assert len(lines(tmp_path / 'out')) == 3


def test_a_moved_input_resumes_and_an_edited_mask_is_kept(interrupted, tmp_path):
    (tmp_path / 'moved').mkdir()
    shutil.move('a.mp4', 'moved')
    (mask := tmp_path / 'out/masks/a/000002.png').write_text('edited')
    cli('predict', 'moved/a.mp4', *interrupted[2:])
    assert mask.read_text() == 'edited'
    assert (tmp_path / 'out/overlays/a.mp4').exists()


def test_a_run_of_the_first_release_resumes_on_its_own_input_alone(interrupted, tmp_path):
    settings = dict(model='mine.safetensors', input=str(tmp_path), stride=1, ranks=1)
    settings.update(format_version=1, score_thr=0.3, draw=False, coco=False)
    (tmp_path / 'out/run.json').write_text(json.dumps(settings))
    first = dict(file='a.mp4', frame=0, mask='masks/a/000000.png')
    (tmp_path / 'out/predictions.jsonl').write_text(json.dumps(first) + '\n')
    with pytest.raises(SystemExit, match='another input'):
        cli('predict', grey_video('b.mp4', 60), *interrupted[2:], '--no-vis')
    with pytest.raises(SystemExit, match='another rotate'):
        cli(*interrupted, '--no-vis', '--rotate', 90)
    cli(*interrupted, '--no-vis')
    assert [line['frame'] for line in lines(tmp_path / 'out')] == [0, 1, 2]
    assert lines(tmp_path / 'out')[0] == first


def test_adapt_resumes_only_on_the_same_video(tmp_path):
    options = '--teacher', 'self', '--out', tmp_path / 'out', '--resume'
    cli('adapt', grey_video(tmp_path / 'a.mp4', 50), *options)
    with pytest.raises(SystemExit, match='another input'):
        cli('adapt', grey_video(tmp_path / 'a.mp4', 60), *options)


@pytest.mark.parametrize('command', [['predict'], ['frames'], ['adapt', '--teacher', 'self']])
def test_two_runs_cannot_share_a_folder(tmp_path, command):
    with locked(tmp_path / 'out'), pytest.raises(SystemExit, match='another run is writing'):
        cli(*command, grey_video(tmp_path / 'a.mp4', 50), '--out', tmp_path / 'out')
    assert not list((tmp_path / 'out').iterdir())
