"""Decoding videos. PyAV is imported on use: it is slow to load, and images do not need it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..utils.errors import InputError
from .images import check_size

VIDEO_SUFFIXES = (
    *('.mp4', '.mov', '.m4v', '.3gp', '.mkv', '.webm', '.avi', '.wmv', '.flv'),
    *('.mpg', '.mpeg', '.mts', '.m2ts'),
)
# Nearer than this, decoding on is cheaper than going back to a keyframe.
_SEEK_SECONDS = 4


class VideoFrame(NamedTuple):
    number: int
    image: np.ndarray
    time: Fraction


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    import av

    # Before 19, PyAV fails on tags that are not UTF-8, which some cameras write.
    tags: dict = dict(metadata_errors='ignore') if int(av.__version__.split('.')[0]) < 19 else {}
    try:
        # Absolute, or FFmpeg would take a name with a colon for a URL.
        with av.open(str(Path(path).absolute()), **tags) as container:
            if not container.streams.video:
                raise InputError(f'{path}: it holds no video')
            stream = container.streams.video[0]
            check_size(path, stream.width, stream.height)
            stream.thread_type = 'AUTO'
            yield stream
    except av.FFmpegError as error:
        raise InputError(f'{path}: not a readable video ({error.strerror})') from None


def _rate(stream: Any) -> Fraction:
    return stream.average_rate or stream.guessed_rate or Fraction(30)


def _seconds(stream: Any) -> float:
    return (stream.container.duration or 0) / 1_000_000


def _upright(frame: Any, number: int, stream: Any) -> VideoFrame:
    image = np.rot90(frame.to_ndarray(format='bgr24'), frame.rotation // 90)
    ticks = None if frame.pts is None else frame.pts - (stream.start_time or 0)
    time = number / _rate(stream) if ticks is None else ticks * stream.time_base
    return VideoFrame(number, np.ascontiguousarray(image), time)


def video_length(path: str) -> int:
    """About how many frames it has, by its header."""
    with _opened(path) as stream:
        stated = stream.frames or round(_seconds(stream) * _rate(stream))
        return stated or sum(1 for _ in stream.container.demux(stream))


def whole_frames(path: str) -> int:
    """How many frames a cut-off file holds in full, without decoding them."""
    count = 0
    with suppress(InputError), _opened(path) as stream:
        for packet in stream.container.demux(stream):
            count += packet.size > 0 and not packet.is_corrupt
    return count


def read_video(path: str, stride: int = 1, start: int = 0) -> Iterator[VideoFrame]:
    """Yields all the frames that can be decoded, and only then reports any that were lost."""
    import av

    number = damaged = 0
    with _opened(path) as stream:
        # Matroska states only the length of the whole, where the sound may outlast the pictures.
        timed = [stream] if stream.duration else list(stream.container.streams)
        stated = float(stream.duration * stream.time_base) if stream.duration else _seconds(stream)
        end = 0.0
        for packet in stream.container.demux(timed):
            if packet.pts is not None:
                end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
            if packet.is_corrupt and (packet.pos or 0) + packet.size >= stream.container.size:
                damaged += 1  # decoding this stump could cost the frames that are still in flight
                continue
            try:
                frames = packet.decode() if packet.stream.index == stream.index else []
            except av.InvalidDataError:
                frames, damaged = [], damaged + 1
            for frame in frames:
                if number >= start and number % stride == 0:
                    yield _upright(frame, number, stream)
                number += 1
    if damaged or not number or end < stated - 0.5:
        raise InputError(f'{path}: damaged or cut off; {number} frames could be read')


def read_video_at(path: str, numbers: Sequence[int]) -> Iterator[VideoFrame]:
    """Frames near these ascending numbers, without decoding all of a long video.

    Numbers are reckoned from times here, so they are approximate if the frame rate varies.
    """
    with _opened(path) as stream:
        rate, origin, last = _rate(stream), stream.start_time or 0, -1
        frames = stream.container.decode(stream)
        for wanted in numbers:
            if wanted - last > _SEEK_SECONDS * rate:
                stream.container.seek(origin + int(wanted / rate / stream.time_base), stream=stream)
                frames, wanted = stream.container.decode(stream), (last + wanted) // 2
            for frame in frames:
                ticks = None if frame.pts is None else frame.pts - origin
                last = last + 1 if ticks is None else round(ticks * stream.time_base * rate)
                if last >= wanted:
                    yield _upright(frame, last, stream)
                    break
