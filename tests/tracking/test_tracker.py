"""The tracker, on made-up detections."""

import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from mmhandobj.structures.detections import Detection, Hand
from mmhandobj.structures.frame import Frame
from mmhandobj.structures.frame_result import FrameResult
from mmhandobj.tracking.evidence import Decision
from mmhandobj.tracking.settings import TrackerSettings
from mmhandobj.tracking.steps import Step, group_frames
from mmhandobj.tracking.timeline import Timeline
from mmhandobj.tracking.tracker import track_steps

IMAGE = np.zeros((100, 300, 3), np.uint8)


def box(x):
    return (x, 20.0, x + 40.0, 60.0)


def hand(x, left=0.95, contact=0.05, wearer=0.95, held=None, score=1.0):
    """A hand at `x`, and the object that it holds at `held`."""
    codes = dict(side='left' if left > 0.5 else 'right', wearer=wearer > 0.5)
    codes['contact'] = 'portable' if contact > 0.5 else 'none'
    scores = dict(left_score=left, contact_score=contact, wearer_score=wearer)
    return Hand(bbox=box(x), score=score, **codes, **scores), held


def steps(scene, seconds, fps):
    frames = (Frame('a', n, IMAGE, Fraction(n, fps), '') for n in range(seconds * fps))
    for first, *skipped in group_frames(frames):
        found = scene(float(first.time))
        places = sorted({held for _, held in found} - {None})
        hands = [replace(h, object_index=None if x is None else places.index(x)) for h, x in found]
        objects = [Detection(bbox=box(x), score=1.0) for x in places]
        yield Step(FrameResult(first, hands, objects), skipped)


def tracked(scene, seconds=6, fps=15, **settings):
    return list(track_steps(steps(scene, seconds, fps), TrackerSettings(**settings)))


def events(results):
    timeline = Timeline('a')
    for result in results:
        timeline.add(float(result.frame.time), result.states)
    timeline.close()
    return [(run.side, run.start, run.end, run.held) for run in timeline.contacts()]


def states(results, side):
    return [state for state, _ in itertools.groupby(r.states[side].state for r in results)]


def flickering(time):
    """A contact from 2 s to 4 s, with a miss, a false release and a false touch."""
    if 2.4 <= time < 2.5:
        return []
    touching = (2 <= time < 4 and not 3 <= time < 3.1) or 1 <= time < 1.1
    return [hand(20, contact=0.9 if touching else 0.1, held=50 if touching else None)]


def test_with_the_whole_future_in_view_the_decisions_are_the_best_sequence():
    sequences = np.array([*itertools.product((False, True), repeat=7)])
    for evidence in np.random.default_rng(0).normal(0, 0.15, (100, 7)):
        best = sequences[(sequences @ evidence - 0.125 * np.diff(sequences).sum(axis=1)).argmax()]
        decision = Decision(0.25)
        assert [decision.next(evidence[start:].tolist()) for start in range(7)] == best.tolist()


def test_weak_evidence_wins_if_it_lasts():
    decision = Decision(0.25)
    assert not decision.next([-1])
    assert [decision.next([0.02] * 3) for _ in range(6)] == [False] * 4 + [True] * 2


@pytest.mark.parametrize('fps', [15, 30, 60])
def test_flicker_is_smoothed_into_the_same_event_at_any_rate(fps):
    results = tracked(flickering, fps=fps)
    assert [result.frame.index for result in results] == [*range(6 * fps)]
    assert events(results) == [('left', 2, 4, 3)]
    assert states(results, 'left') == ['free', 'contact', 'free']
    assert states(results, 'right') == ['absent']


def test_without_smoothing_every_flicker_counts():
    assert len(events(tracked(flickering, min_duration=0, look_ahead=0))) == 4


def test_codes_without_probabilities_are_enough():
    unknown = dict.fromkeys(('left_score', 'contact_score', 'wearer_score', 'wearer'))
    results = tracked(lambda time: [(replace(h, **unknown), x) for h, x in flickering(time)])
    assert events(results) == [('left', 2, 4, 3)]
    assert {found.wearer for result in results for found in result.hands} == {None}


def test_a_contact_needs_an_object_unless_the_model_has_no_links():
    def scene(time):
        return [hand(20, contact=0.9)]

    assert events(tracked(scene)) == []
    assert events(tracked(scene, linked=False)) == [('left', 0, 6, None)]


def test_a_side_is_decided_over_the_track():
    def scene(time):
        confused = 2 <= time < 2.4
        return [hand(20, left=0.1 if confused else 0.9), hand(200, left=0.6, contact=0.9, held=230)]

    results = tracked(scene)
    assert {(h.side, h.track, h.bbox[0]) for r in results for h in r.hands} == {
        ('left', 1, 20),
        ('right', 2, 200),
    }
    assert events(results) == [('right', 0, 6, 3)]


def test_other_people_stay_out_of_the_timeline_unless_asked_for():
    def scene(time):
        return [hand(200, contact=0.9, wearer=0.8 if 2 <= time < 2.3 else 0.1, held=230)]

    results = tracked(scene)
    assert states(results, 'left') == ['absent']
    assert {(h.wearer, h.track, h.object_index) for r in results for h in r.hands} == {
        (False, 3, 0)
    }
    assert events(tracked(scene, hands='any')) == [('left', 0, 6, 3)]


def test_a_brief_false_hand_is_no_hand():
    results = tracked(lambda time: [hand(20, contact=0.9)] * (2 <= time < 2.15))
    assert not any(result.hands for result in results)


@pytest.mark.parametrize('taken', [2, 3.2])
def test_an_object_keeps_its_id_from_hand_to_hand(taken):
    def scene(time):
        x = 60 + 20 * min(time, 3)
        left = hand(x - 30, contact=0.9, held=x) if time < 3 else hand(x - 30)
        hidden = 4 <= time < 4.15
        holding = dict(contact=0.9, held=None if hidden else x) if time >= taken else {}
        return [left, hand(x + 30, left=0.05, **holding)]

    results = tracked(scene)
    assert events(results) == [('left', 0, 3, 3), ('right', taken, 6, 3)]
    assert {r.states['right'].held for r in results if r.frame.time >= taken + 0.01} == {3}
    assert max(len(result.objects) for result in results) == 1


def test_two_hands_that_part_with_an_object_each_get_two_ids():
    def scene(time):
        apart = time >= 2 and not 2.5 <= time < 2.6
        return [hand(60, contact=0.9, held=100), hand(140, 0.05, 0.9, held=128 if apart else 100)]

    results = tracked(scene)
    assert [result.states['left'].held for result in results] == [3] * 90
    assert [result.states['right'].held for result in results] == [3] * 30 + [4] * 60


def test_another_object_gets_another_id_but_a_stray_box_does_not():
    def scene(time):
        return [hand(100, contact=0.9, held=140 if time >= 2 or 1 <= time < 1.2 else 60)]

    results = tracked(scene)
    assert [result.states['left'].held for result in results] == [3] * 30 + [4] * 60
    assert events(results) == [('left', 0, 6, 4)]


def test_skipped_frames_get_boxes_and_masks_in_between():
    def scene(time):
        found, _ = hand(x := round(60 * time))
        found.mask = np.zeros(IMAGE.shape[:2], bool)
        found.mask[20:60, x : x + 40] = True
        return [(found, None)]

    results = tracked(scene, seconds=1, fps=60)[8:40]
    assert [result.interpolated for result in results] == [False, True, True, True] * 8
    for result in results:
        (found,) = result.hands
        assert found.bbox[0] == pytest.approx(result.frame.index)
        assert found.mask[30].argmax() == result.frame.index


def test_it_looks_at_most_two_seconds_ahead():
    seen = []
    watched = (seen.append(step.time) or step for step in steps(flickering, 6, 30))
    results = track_steps(watched, TrackerSettings())
    assert max(seen[-1] - result.frame.time for result in results) <= 2
