"""Reading video files. PyAV is imported on use: it is slow to load, and images do not need it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..utils.errors import InputError
from .pixels import check_size
from .video_decoding import Decoder, TimedFrame, container_is, frame_rate
from .video_display import Display

VIDEO_SUFFIXES = (
    *('.mp4', '.mov', '.m4v', '.3gp', '.mkv', '.webm', '.avi', '.wmv', '.asf', '.flv', '.ogv'),
    *('.mpg', '.mpeg', '.vob', '.ts', '.mts', '.m2ts', '.mxf', '.dv', '.y4m', '.insv', '.360'),
    *('.mjpeg', '.mjpg', '.h264', '.264', '.h265', '.265', '.hevc'),
)
# FFmpeg can draw text files as video.
_TEXT_CODECS = ('ansi', 'bintext', 'xbin', 'idf')
# For a frame that is nearer than this, decoding on is cheaper than going back to a keyframe.
_SEEK_SECONDS = 4


class Picture(NamedTuple):
    """One picture of a file: its number, its uint8 BGR pixels and its time, if it has one."""

    number: int
    image: np.ndarray
    time: Fraction | None


def _video_streams(container: Any) -> list:
    from av.stream import Disposition

    return [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic  # cover art, or a thumbnail
    ]


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    """Yields the file's first video stream."""
    import av

    # Before 19, PyAV fails on tags that are not UTF-8, which some cameras write.
    tags: dict = dict(metadata_errors='ignore') if int(av.__version__.split('.')[0]) < 19 else {}
    try:
        # Absolute, or FFmpeg would take a name with a colon for a URL.
        with av.open(str(Path(path).absolute()), **tags) as container:
            if not (streams := _video_streams(container)):
                raise InputError(f'{path}: it holds no video')
            yield streams[0]
    except av.FFmpegError as error:
        raise InputError(f'{path}: not a readable video ({error.strerror})') from None


@contextmanager
def _opened_to_decode(path: str) -> Iterator[Any]:
    with _opened(path) as stream:
        if stream.codec_context is None:
            raise InputError(f'{path}: FFmpeg has no decoder for its video')
        check_size(path, stream.codec_context.width, stream.codec_context.height)
        stream.codec_context.thread_type = 'AUTO'
        try:
            yield stream
        finally:
            # Waits for the decoder's threads. PyAV frees a decoder while holding Python's lock,
            # which deadlocks if one of them is still logging.
            if stream.codec_context.is_open:
                stream.codec_context.flush_buffers()


def holds_video(path: str) -> bool:
    """Whether FFmpeg finds pictures in the file, whatever its name."""
    with suppress(InputError), _opened(path) as stream:
        codec = stream.codec_context
        return codec is None or (codec.width > 0 and codec.name not in _TEXT_CODECS)
    return False


def whole_frames(path: str) -> int:
    """How many frames a cut-off file holds in full, without decoding them."""
    count = 0
    with suppress(InputError), _opened(path) as stream:
        for packet in stream.container.demux(stream):
            count += packet.size > 0 and not packet.is_corrupt
    return count


class Video:
    """A video file's pictures, as a player shows them.

    Args:
        fps: The frame rate of a bare stream, such as Motion JPEG, which stores no timestamps.
    """

    def __init__(self, path: str, fps: Fraction | None = None) -> None:
        self.path, self.fps = path, fps

    def estimated_length(self) -> int:
        """About how many frames it has, by its header."""
        with _opened(self.path) as stream:
            seconds = (stream.container.duration or 0) / 1_000_000
            return stream.frames or round(seconds * frame_rate(stream)) or whole_frames(self.path)

    def length(self) -> int:
        """How many frames it has, by reading the file through."""
        with _opened_to_decode(self.path) as stream:
            first = next(iter(Decoder(stream)), None)
        with _opened_to_decode(self.path) as stream:
            if first is None or first.frame.interlaced_frame:  # a packet may be half a frame
                return sum(1 for _ in Decoder(stream))
            return Decoder(stream).packet_count()

    def _converter(self, stream: Any) -> Callable[[TimedFrame], Picture]:
        from av.format import Flags

        display = Display(stream, self.path)
        bare = stream.container.format.flags & Flags.no_timestamps.value
        piped = stream.container.format.name.endswith('_pipe')  # images, one after another
        rateless = piped or container_is(stream, 'mjpeg', 'mpjpeg', 'image2')

        def convert(timed: TimedFrame) -> Picture:
            time = None if rateless else timed.time
            if self.fps and (bare or rateless):
                time = timed.number / self.fps
            return Picture(timed.number, display(timed.frame), time)

        return convert

    def _read(self, wanted: Callable[[int, int], bool]) -> Iterator[Picture]:
        """Yields the frames whose position and number are `wanted`, and then reports any fault."""
        with _opened_to_decode(self.path) as stream:
            decoder, convert = Decoder(stream), self._converter(stream)
            for position, timed in enumerate(decoder):
                if wanted(position, timed.number):
                    yield convert(timed)
            faults = [decoder.fault()]
            if (count := len(_video_streams(stream.container))) > 1:
                faults.append(f'only the first of its {count} video streams was read')
        if any(faults):
            raise InputError(f'{self.path}: {"; ".join(filter(None, faults))}')

    def pictures(self, start: int = 0, stride: int = 1) -> Iterator[Picture]:
        """Yields every `stride`th frame, from the number `start` on."""
        return self._read(lambda _, number: number >= start and number % stride == 0)

    def pictures_at(self, positions: Sequence[int]) -> Iterator[Picture]:
        """Yields the frames at these ascending positions among those of `pictures()`."""
        timestamps, done = self._seek_table(positions), 0
        if timestamps:
            with suppress(InputError):
                for picture in self._seek_to(positions, timestamps):
                    done += 1
                    yield picture
        if rest := set(positions[done:]):
            yield from self._read(lambda position, _: position in rest)

    def _seek_table(self, positions: Sequence[int]) -> list[int] | None:
        """Each frame's timestamp, if seeking saves time and the file is regular enough for it."""
        with _opened_to_decode(self.path) as stream:
            sparse = positions[-1] > len(positions) * _SEEK_SECONDS * frame_rate(stream)
            if not sparse or not container_is(stream, 'mov', 'matroska'):
                return None
            if len(_video_streams(stream.container)) > 1:
                return None
            first = [timed.frame.pts for timed in itertools.islice(Decoder(stream), 30)]
        with _opened_to_decode(self.path) as stream:
            timestamps = Decoder(stream).packet_timestamps()
        # Fields, and frames before the first keyframe, are packets that make no frame.
        one_for_one = first == timestamps[: len(first)]
        return timestamps if one_for_one and positions[-1] < len(timestamps) else None

    def _seek_to(self, positions: Sequence[int], timestamps: list[int]) -> Iterator[Picture]:
        """Stops at the first frame that seeking does not find whole."""
        with _opened_to_decode(self.path) as stream:
            convert, reached = self._converter(stream), timestamps[0]
            frames = stream.container.decode(stream)
            for position in positions:
                wanted = timestamps[position]
                if (wanted - reached) * stream.time_base > _SEEK_SECONDS:
                    # Early, as a frame just before a keyframe may be stored after it.
                    stream.container.seek(timestamps[max(0, position - 16)], stream=stream)
                    frames = stream.container.decode(stream)
                frame = next((each for each in frames if each.pts >= wanted), None)
                if frame is None or frame.pts != wanted or frame.is_corrupt:
                    return
                reached, time = wanted, (wanted - timestamps[0]) * stream.time_base
                yield convert(TimedFrame(position, time, frame))
