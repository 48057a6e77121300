"""A model as one file for others to use: ONNX, or safetensors like the zoo's."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..checkpoints import publish, read_checkpoint
from ..io.atomic import new_file
from ..models.detectors import AffinityDetector
from ..models.loading import load_model
from ..models.onnx_graphs import DetectorGraph, FrameGraph, SegmentorGraph
from ..models.segmentors import HandSegmentor
from ..models.streamlining import streamline
from ..utils.errors import InputError

_TOLERANCE = 1e-3


def _graph(checkpoint: str, frame_size: tuple[int, int]) -> FrameGraph:
    loaded = load_model(checkpoint, 'cpu')
    model = getattr(loaded.model, 'predicting_model', loaded.model)
    if not isinstance(model, HandSegmentor | AffinityDetector):
        raise InputError(
            f'{checkpoint}: a {type(model).__name__} does not export to ONNX; hand segmentors and '
            'AffinityDetectors such as hand-object-fast do'
        )
    if getattr(model, 'norm_stats', 'running') != 'running':
        raise InputError(f"{checkpoint}: only models with norm_stats='running' export to ONNX")
    model.predict_in_half = False
    _, height, width = loaded.pack(np.zeros((*frame_size[::-1], 3), np.uint8))['inputs'].shape
    if hasattr(model.backbone, 'fix_size'):
        model.backbone.fix_size(height, width)
    graph = SegmentorGraph if isinstance(model, HandSegmentor) else DetectorGraph
    return graph(streamline(model), (height, width)).eval()


def _test_frame(width: int, height: int) -> Tensor:
    """Dark noise with an arm-like bar, since plain noise would only compare zeros."""
    generator = torch.Generator().manual_seed(0)
    frame = torch.randint(32, (1, height, width, 3), dtype=torch.uint8, generator=generator)
    arm = frame[:, height // 3 :, width // 2 : width // 2 + height // 6]
    arm += frame.new_tensor([110, 140, 200])
    return frame


def _largest_difference(expected: Iterable[Tensor], found: Iterable[np.ndarray]) -> float:
    """The largest difference in any output, relative to that output's range.

    Only a detector's first candidates are compared, as rounding can reorder those near zero.
    """
    differences = []
    for ours, theirs in zip(expected, found, strict=True):
        a, b = np.nan_to_num([ours[0].numpy(), theirs[0]], nan=-1)  # NaN stands for unknown
        differences.append(float(abs(a - b).max() / max(abs(a).max(), 1)))
    return max(differences)


def _onnx(checkpoint: str, frame_size: tuple[int, int]) -> tuple[bytes, str]:
    if not all(map(importlib.util.find_spec, ('onnxscript', 'onnxruntime'))):
        raise InputError("ONNX export needs an extra: pip install 'mmhandobj[onnx]'")
    import onnxruntime

    graph, frame = _graph(checkpoint, frame_size), _test_frame(*frame_size)
    with torch.no_grad():
        expected = graph(frame)  # also draws the dropout masks, which become constants
        names: dict = dict(input_names=['image'], output_names=list(expected))
        example = (torch.zeros_like(frame),)
        program = torch.onnx.export(graph, example, dynamo=True, verbose=False, **names)
    proto = program.model_proto  # type: ignore[union-attr]
    for node in proto.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    content = proto.SerializeToString()
    found = onnxruntime.InferenceSession(content).run(None, dict(image=frame.numpy()))
    error = _largest_difference(expected.values(), found)
    if error > _TOLERANCE:
        raise InputError(f'{checkpoint}: in onnxruntime it differs from PyTorch by {error:.2g}')
    width, height = frame_size
    return content, f'its input is {width}x{height}; onnxruntime agrees to {error:.0e}'


def export(checkpoint: str, out: Path, frame_size: tuple[int, int] = (1280, 720)) -> str:
    """Writes the format of `out`'s suffix, and returns a note on the result.

    An ONNX model takes frames of (width, height) `frame_size`, and resizes them itself.
    """
    if out.suffix not in ('.onnx', '.safetensors'):
        raise InputError(f'{out}: the name must end in .onnx or .safetensors')
    with new_file(out) as file:
        if out.suffix == '.onnx':
            content, note = _onnx(checkpoint, frame_size)
        else:
            content = publish(read_checkpoint(checkpoint), checkpoint)
            note = f'{len(content) / 1e6:.1f} MB'
        file.write(content)
    return note
