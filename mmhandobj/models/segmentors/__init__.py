from .bayesian_segmentor import BayesianSegmentor
from .hand_segmentor import HandSegmentor
from .shape_prior import HandShapePrior

__all__ = ['BayesianSegmentor', 'HandSegmentor', 'HandShapePrior']
