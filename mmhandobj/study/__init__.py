"""Running a set of configs over seeds, and reporting the results."""

from .plan import Study, load_study
from .report import write_report
from .run import run_study

__all__ = ['Study', 'load_study', 'run_study', 'write_report']
