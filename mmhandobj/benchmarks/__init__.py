"""Each benchmark times this project and a peer on the same work, in one run."""

from .adaptation import uma_round
from .detection import detector_inference, detector_training
from .mixing import background_mixup
from .segmentation import segmentation

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        segmentation,
        uma_round,
        background_mixup,
        detector_training,
        detector_inference,
    )
}
