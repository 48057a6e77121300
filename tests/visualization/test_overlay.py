import numpy as np

from mmhandobj.structures.detections import Detection, Hand
from mmhandobj.visualization.hands import draw_hands
from mmhandobj.visualization.shapes import COLOURS

IMAGE = np.zeros((200, 400, 3), np.uint8)


def square(x, kind=Detection, **fields):
    mask = np.zeros(IMAGE.shape[:2], bool)
    mask[40:140, x : x + 80] = True
    return kind(bbox=(x, 40, x + 80, 140), score=0.9, mask=mask, **fields)


def test_hands_and_held_objects_are_tinted_and_other_objects_are_not():
    left = square(0, Hand, side='left', contact='portable', object_index=1)
    other = square(100, Hand, side='left', contact='none', wearer=False)
    picture = draw_hands(IMAGE, [left, other], [square(200), square(300)])
    tints = [np.multiply(COLOURS[name], 0.4).round() for name in ('left', 'other left', 'object')]
    assert np.array_equal(picture[80, 40::100], [*tints[:2], (0, 0, 0), tints[2]])
    assert not IMAGE.any()


def test_a_model_without_contact_states_shows_all_its_objects():
    assert draw_hands(IMAGE, [square(0, Hand)], [square(200)])[80, 240].any()
