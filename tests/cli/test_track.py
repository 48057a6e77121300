"""`track`, with a stand-in for the network that reads each hand's state from the frame's colour."""

import csv
import json
import signal
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from support import cli, lines, write_video

from mmhandobj.apis import HandTracker
from mmhandobj.engine.predictor import Predictor
from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import write_image
from mmhandobj.structures.detections import Detection, Hand
from mmhandobj.structures.frame_result import FrameResult
from mmhandobj.utils.errors import InputError

COLOURS = {'-': (0, 0, 0), 'n': (255, 0, 0), 'c': (255, 255, 0), 'o': (255, 255, 255)}
# Ten frames a second: absent, free (n), in contact (c), and another person's (o).
STORY = '-' * 5 + 'n' * 5 + 'c' * 10 + 'n' * 15 + 'c' * 20 + '-' * 10 + 'c' * 15
TABLES = 'timeline.csv', 'events.csv', 'summary.csv'


def images(story):
    return [np.full((48, 64, 3), COLOURS[state], np.uint8) for state in story]


def read_colour(_, frame, score_thr):
    there, touching, other = frame.image[0, 0] > 127
    mask = np.zeros(frame.image.shape[:2], bool)
    mask[10:40, 5:30] = True
    hand = Hand(bbox=(5, 10, 30, 40), score=0.9, mask=mask, side='left', wearer=not other)
    hand.contact, hand.object_index = ('portable', 0) if touching else ('none', None)
    held = Detection(bbox=(25, 10, 50, 40), score=0.8)
    return FrameResult(frame, [hand] * int(there), [held] * int(touching)), None


@pytest.fixture(scope='module')
def predictor():
    return Predictor('hand-object-fast', 'cpu')


@pytest.fixture
def stand_in(predictor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Predictor, '__init__', lambda self, *_: vars(self).update(vars(predictor)))
    monkeypatch.setattr(Predictor, 'predict_with_sample', read_colour)


def table(path):
    with Path(path).open(encoding='utf-8-sig', newline='') as file:
        return [','.join(row) for row in csv.reader(file)]


@pytest.mark.usefixtures('stand_in')
def test_the_tables_the_report_and_python_agree():
    name = '=1+<b>手.mp4'
    cli('track', write_video(name, images(STORY)), '--out', 'out')
    assert table('out/events.csv') == [
        'file,hand,start,end,duration,object',
        f'./{name},left,1.0,2.0,1.0,3',
        f'./{name},left,3.5,5.5,2.0,4',
        f'./{name},left,6.5,8.0,1.5,5',
    ]
    assert table('out/summary.csv') == [
        'file,hand,total_s,visible_s,contact_s,both_contact_s,contacts,median_contact_s',
        f'./{name},left,8.0,6.5,4.5,0.0,3,1.5',
        f'./{name},right,8.0,0.0,0.0,0.0,0,',
    ]
    header, *rows = table('out/timeline.csv')
    assert header == 'file,frame,time,left,right,left_object,right_object'
    assert (len(rows), rows[12]) == (80, f'./{name},12,1.2,contact,absent,3,')
    report = Path('out/report.html').read_text(encoding='utf-8')
    assert '=1+&lt;b&gt;手.mp4' in report
    assert report.count('<img') == report.count('<rect') == 3
    assert len([*FrameSource('out/overlays')]) == 80
    assert [*HandTracker().stream(name)] == lines(Path('out'))
    assert not [*Path('out').glob('.*')]


@pytest.mark.usefixtures('stand_in')
def test_no_vis_saves_no_picture_and_times_survive_a_stride_and_a_varying_rate():
    write_video('a.mp4', images('n' * 10 + 'c' * 10 + 'n' * 10), times=[*range(15), *range(30, 45)])
    cli('track', 'a.mp4', '--out', 'out', '--no-vis', '--stride', 2)
    assert table('out/events.csv')[1:] == ['a.mp4,left,1.0,3.5,2.5,3']
    assert 'base64' not in Path('out/report.html').read_text(encoding='utf-8')
    files = {*TABLES, 'report.html', 'run.json', 'predictions.jsonl'}
    assert {path.name for path in Path('out').iterdir()} == files


@pytest.mark.usefixtures('stand_in')
def test_numbered_frames_and_arrays_need_a_rate():
    frames = images('n' * 4 + 'c' * 4)
    for number, image in enumerate(frames, 1):
        write_image(f'take/{number}.png', image)
    with pytest.raises(SystemExit, match='--fps'):
        cli('track', 'take', '--out', 'out')
    cli('track', 'take', '--out', 'out', '--fps', 4)
    assert table('out/events.csv')[1:] == ['take,left,1.0,2.0,1.0,3']
    assert [line['left_object'] for line in HandTracker().stream(frames, fps=4)] == [None] * 4 + [
        3
    ] * 4
    with pytest.raises(InputError, match='`fps`'):
        next(HandTracker().stream(frames))


@pytest.mark.usefixtures('stand_in')
def test_a_fixed_camera_is_told_of_hands_any(capsys):
    write_video('a.mp4', images('o' * 20))
    cli('track', 'a.mp4', '--out', 'worn')
    assert '--hands any' in capsys.readouterr().out
    assert not table('worn/events.csv')[1:]
    cli('track', 'a.mp4', '--out', 'any', '--hands', 'any')
    assert '--hands any' not in capsys.readouterr().out
    assert table('any/events.csv')[1:] == ['a.mp4,left,0.0,2.0,2.0,3']


@pytest.mark.usefixtures('stand_in')
@pytest.mark.parametrize('options', [[], ['--no-vis']])
def test_a_resumed_run_is_as_an_unbroken_one(monkeypatch, options):
    Path('in').mkdir()
    for name in ('a.mp4', 'c.mp4'):
        write_video(f'in/{name}', images(STORY))
    Path('in/b.mp4').write_text('text')
    command = 'track', 'in', '--resume', *options, '--out'
    with pytest.raises(SystemExit, match=r'1 unreadable.*b\.mp4'):
        cli(*command, 'whole')
    for stop in (('a.mp4', 5), ('a.mp4', 62), ('c.mp4', 1), ('c.mp4', 75)):

        def interrupt(self, frame, score_thr, stop=stop):
            if (frame.file, frame.index) == stop:
                raise KeyboardInterrupt
            return read_colour(self, frame, score_thr)

        monkeypatch.setattr(Predictor, 'predict_with_sample', interrupt)
        with pytest.raises(SystemExit, match='130'):
            cli(*command, 'out')
    seen = []
    monkeypatch.setattr(
        Predictor, 'predict_with_sample', lambda *a: seen.append(1) or read_colour(*a)
    )
    with pytest.raises(SystemExit, match='another hands'):
        cli(*command, 'out', '--hands', 'any')
    with pytest.raises(SystemExit, match=r'1 unreadable.*b\.mp4'):
        cli(*command, 'out')
    assert len(seen) < 60
    for name in (*TABLES, 'predictions.jsonl'):
        assert Path('out', name).read_bytes() == Path('whole', name).read_bytes()
    assert options or len([*FrameSource('out/overlays')]) == 160
    Path('out/events.csv').write_text('edited')
    cli(*command, 'out')
    assert Path('out/events.csv').read_text() == 'edited'


@pytest.mark.usefixtures('stand_in')
def test_a_slow_model_drops_a_cameras_frames_and_ctrl_c_finishes_the_files(monkeypatch):
    class Playing:
        """A file, played at 50 frames a second. Ctrl-C comes after two seconds."""

        def __init__(self, index):
            self.frames, self.start = iter(FrameSource('a.mp4')), time.monotonic()
            self.isOpened, self.release = lambda: index == 0, lambda: None

        def read(self):
            frame = next(self.frames)
            time.sleep(max(0, self.start + frame.index / 50 - time.monotonic()))
            if frame.index == 100:
                signal.raise_signal(signal.SIGINT)
            return True, frame.image

    write_video('a.mp4', images('c' * 400))
    monkeypatch.setattr(cv2, 'VideoCapture', Playing)
    monkeypatch.setattr(
        Predictor, 'predict_with_sample', lambda *a: time.sleep(0.3) or read_colour(*a)
    )
    for name in ('DISPLAY', 'WAYLAND_DISPLAY'):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SystemExit, match='no camera with that index'):
        cli('track', 1, '--out', 'out')
    cli('track', 0, '--out', 'out')
    found = lines(Path('out'))
    assert len(found) < 60 < found[-1]['frame']
    assert [row.split(',')[:3] for row in table('out/events.csv')[1:]] == [
        ['camera_0', 'left', '0.0']
    ]
    assert len([*FrameSource('out/overlays')]) == len(found)


def test_a_model_without_sides_or_contact_is_refused():
    with pytest.raises(InputError, match='needs a detector that has learnt the sides'):
        HandTracker('hands-fast')


def test_the_zoo_model_follows_both_hands_in_a_real_clip(real_data):
    stream = HandTracker().stream(real_data('clips') / 'washing_cup.mp4', stride=30)
    found = json.loads(json.dumps([*stream]))
    assert sum('absent' not in (line['left'], line['right']) for line in found) >= 8
