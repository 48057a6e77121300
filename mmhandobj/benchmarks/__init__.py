"""Each benchmark times this project and a peer on the same work, in one run."""

from .adaptation import uma_round
from .commands import adapt_command, start_up
from .detection import detector_inference, detector_training
from .hand_tracking import mediapipe
from .mixing import background_mixup
from .segmentation import segmentation

__all__ = ['BENCHMARKS', 'adapt_command', 'mediapipe']

# These need no data and no other environment.
BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        segmentation,
        uma_round,
        background_mixup,
        detector_training,
        detector_inference,
        start_up,
    )
}
