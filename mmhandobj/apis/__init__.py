from .predictor import Predictor
from .runs import load_config, run_test, run_training

__all__ = ['Predictor', 'load_config', 'run_test', 'run_training']
