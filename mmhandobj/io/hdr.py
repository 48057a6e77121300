"""Converting HDR pictures to SDR, with FFmpeg's scaler."""

import functools
import threading
from typing import Any

import numpy as np

HDR_TRANSFERS = (16, 18)  # the codes of PQ and HLG, in FFmpeg and in ITU-T H.273
# Options of the scaler that map reference white to white. Its `perceptual` intent looks dull.
TO_SDR = 'out_transfer=bt709:out_primaries=bt709:intent=relative_colorimetric'
_GRAPH_LOCK = threading.Lock()


@functools.lru_cache(4)  # the scaler takes seconds to fill its table of colours
def _graph(height: int, width: int, transfer: int, primaries: int) -> Any:
    from av.filter import Graph

    graph = Graph()
    graph.link_nodes(
        graph.add('buffer', f'video_size={width}x{height}:pix_fmt=bgr24:time_base=1/1'),
        graph.add('scale', f'in_transfer={transfer}:in_primaries={primaries}:{TO_SDR}'),
        graph.add('format', 'bgr24'),
        graph.add('buffersink'),
    ).configure()
    return graph


def as_sdr(image: np.ndarray, transfer: int, primaries: int) -> np.ndarray:
    """Converts a uint8 BGR photo that has these H.273 codes, if they say that it is HDR."""
    if transfer not in HDR_TRANSFERS:
        return image
    import av  # slow to import, and few photos need it

    with _GRAPH_LOCK:
        graph = _graph(*image.shape[:2], transfer, primaries)
        graph.push(av.VideoFrame.from_ndarray(image, format='bgr24'))
        return np.ascontiguousarray(graph.pull().to_ndarray())
