"""A model as one file for others to use: ONNX, or safetensors like the zoo's."""

import importlib.util
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ..checkpoints import publish, read_checkpoint
from ..io.atomic import new_file
from ..models.loading import load_segmentor
from ..models.segmentors import HandSegmentor
from ..models.streamlining import streamline
from ..utils.errors import InputError

_TOLERANCE = 1e-3


class _Standalone(nn.Module):
    """Maps a (1, H, W, 3) uint8 BGR image to its (1, H, W) probability and variance."""

    def __init__(self, model: HandSegmentor) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        steps, x = self.model.data_preprocessor, image.permute(0, 3, 1, 2).float()
        x = x.flip(1) if steps.channel_conversion else x
        maps = self.model._estimate((x - steps.mean) / steps.std)
        return maps[:, 0], maps[:, 1]


def _onnx(checkpoint: str, frame_size: tuple[int, int]) -> tuple[bytes, str]:
    if not all(map(importlib.util.find_spec, ('onnxscript', 'onnxruntime'))):
        raise InputError("ONNX export needs an extra: pip install 'mmhandobj[onnx]'")
    import onnxruntime

    loaded = load_segmentor(checkpoint, 'cpu')
    if loaded.model.norm_stats != 'running':
        raise InputError(f"{checkpoint}: only models with norm_stats='running' export to ONNX")
    loaded.model.predict_in_half = False
    _, height, width = loaded.pack(np.zeros((*frame_size[::-1], 3), np.uint8))['inputs'].shape
    if hasattr(loaded.model.backbone, 'fix_size'):
        loaded.model.backbone.fix_size(height, width)
    network = _Standalone(streamline(loaded.model)).eval()
    example, other = torch.randint(256, (2, 1, height, width, 3), dtype=torch.uint8)
    # An arm-like bar, as plain noise would only compare zeros.
    other //= 8
    other[:, height // 3 :, width // 2 : width // 2 + height // 6] += other.new_tensor(
        [110, 140, 200]
    )
    with torch.no_grad():
        expected = network(other)  # also draws the dropout masks, which become constants
        names: dict = dict(input_names=['image'], output_names=['probability', 'variance'])
        program = torch.onnx.export(network, (example,), dynamo=True, verbose=False, **names)
    proto = program.model_proto  # type: ignore[union-attr]
    for node in proto.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    content = proto.SerializeToString()
    found = onnxruntime.InferenceSession(content).run(None, dict(image=other.numpy()))
    error = float(np.abs(np.stack(found) - torch.stack(expected).numpy()).max())
    if not error <= _TOLERANCE:
        raise InputError(f'{checkpoint}: in onnxruntime it differs from PyTorch by {error:.2g}')
    return content, f'its input is {width}x{height}; onnxruntime agrees to {error:.0e}'


def export(checkpoint: str, out: Path, frame_size: tuple[int, int] = (1280, 720)) -> str:
    """Writes the format of `out`'s suffix, and returns a note on the result.

    ONNX has a fixed input: the size at which the model sees frames of `frame_size`.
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
