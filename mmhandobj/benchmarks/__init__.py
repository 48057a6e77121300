"""Each benchmark times this project and a peer on the same work, in one run."""

from .detection import detector_training
from .mixing import background_mixup
from .segmentation import refinenet_inference

BENCHMARKS = {b.__name__: b for b in (background_mixup, refinenet_inference, detector_training)}
