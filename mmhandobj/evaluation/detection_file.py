import pickle
from pathlib import Path

from mmdet.evaluation import DumpDetResults
from mmdet.registry import METRICS

from ..io.atomic import replacing


@METRICS.register_module()
class DetectionFile(DumpDetResults):
    """mmdet's pickle of predictions, written whole or not at all."""

    def compute_metrics(self, results: list) -> dict:
        with replacing(Path(self.out_file_path)) as file:
            pickle.dump(results, file)
        return {}
