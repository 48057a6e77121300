"""Converting a video's decoded frames to the pictures that a player shows."""

from typing import Any

import numpy as np

from .hdr import HDR_TRANSFERS, TO_SDR
from .orientation import Orientation
from .pixels import check_size, to_8_bits


def _orientation(frame: Any) -> Orientation:
    matrix = frame.side_data.get('DISPLAYMATRIX')
    return (
        Orientation.from_display_matrix(np.frombuffer(matrix, np.int32).tolist())
        if matrix
        else Orientation()
    )


class Display:
    """Applies a stream's pixel aspect ratio, HDR transfer function and display matrix."""

    def __init__(self, stream: Any, path: str) -> None:
        self._stream, self._path = stream, path
        self._layout: tuple = ()

    def __call__(self, frame: Any) -> np.ndarray:
        """Maps a PyAV frame to (H, W, 3) uint8 in BGR order."""
        layout = frame.width, frame.height, frame.format.name, frame.color_trc
        if layout != self._layout:  # it can change in the middle of a stream
            self._layout, self._graph = layout, self._filters(frame)
            # Not for every frame: reading side data keeps the frame until a garbage collection.
            self._orientation = _orientation(frame)
        self._graph.push(frame)
        image = to_8_bits(self._graph.pull().to_ndarray())
        return self._orientation.apply(np.ascontiguousarray(image))

    def _filters(self, frame: Any) -> Any:
        from av.filter import Graph

        width = max(1, round(frame.width * (self._stream.sample_aspect_ratio or 1)))
        check_size(self._path, width, frame.height)
        hdr = frame.color_trc in HDR_TRANSFERS
        # As in images, 16 bits of grey or RGB may hold a sensor's 12.
        raw = not hdr and frame.format.name.startswith(('gray16', 'rgb48', 'gbrp16'))
        graph = Graph()
        source = (
            f'video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1:'
            f'colorspace={frame.colorspace}:range={frame.color_range}'
        )
        graph.link_nodes(
            graph.add('buffer', source),
            graph.add('scale', f'w={width}:h={frame.height}' + (f':{TO_SDR}' if hdr else '')),
            graph.add('format', 'bgr48le' if raw else 'bgr24'),
            graph.add('buffersink'),
        ).configure()
        return graph
