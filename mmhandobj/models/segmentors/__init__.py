from .bayesian_segmentor import BayesianSegmentor
from .bidirectional import BidirectionalSegmentor
from .hand_segmentor import HandSegmentor
from .paste import PastingPreProcessor
from .shape_prior import HandShapePrior

__all__ = [
    'BayesianSegmentor',
    'BidirectionalSegmentor',
    'HandSegmentor',
    'HandShapePrior',
    'PastingPreProcessor',
]
