"""Runs MediaPipe Hands on the frames of a .npy file, once for each line of standard input.

It is run by the Python of another environment, because MediaPipe 0.10.21 needs numpy 1.
"""

import sys

import numpy as np

if __name__ == '__main__':
    from mediapipe.python.solutions.hands import Hands

    frames, hands = np.ascontiguousarray(np.load(sys.argv[1])[..., ::-1]), Hands()
    for _ in sys.stdin:
        for frame in frames:
            hands.process(frame)
        print('done', flush=True)
