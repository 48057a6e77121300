"""Decoding a video stream, so that a damaged part leaves the other frames their numbers and times.

Frames are numbered by counting. A gap in the timestamps alone proves nothing, since frame rates
vary. Where the file is also damaged at the gap, the count skips the frames that were lost.
"""

import bisect
import math
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

# Packets are stored in decoding order, so damage shows up to this many seconds from its frames.
_NEAR = 1
# After damage, a decoder can give a frame this many places late.
_LATE_FRAMES = 4
# Bytes between two Matroska or FLV packets. More than this were passed over as unreadable.
_PACKET_HEADERS = 128
_AVI_CHUNK_HEADER = 8
# These formats can lose a part without a trace. After `_STEADY_FRAMES` at a constant rate, a pause
# of at least so many frames is taken for such a loss.
_LOST_FROM, _STEADY_FRAMES = dict(mpeg=1, mpegts=5, asf=5, flv=5), 10
_TRANSPORT_PACKET_SIZES = (188, 192, 204)


class TimedFrame(NamedTuple):
    """A PyAV frame, with its number and its seconds from the video's first frame."""

    number: int
    time: Fraction
    frame: Any


def frame_rate(stream: Any) -> Fraction:
    if container_is(stream, 'h264', 'hevc'):  # a bare stream's average is FFmpeg's default, 25
        return stream.codec_context.framerate or Fraction(25)
    return stream.average_rate or stream.guessed_rate or Fraction(30)


def container_is(stream: Any, *names: str) -> bool:
    return stream.container.format.name.split(',')[0] in names


class Decoder:
    """Iterates once over a stream's `TimedFrame`s. Afterwards, `fault` says what was wrong."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._period = stream, 1 / frame_rate(stream)
        self._damage: deque[Fraction] = deque(maxlen=100)  # the latest timestamps with damage
        self._first_damage: Fraction | None = None
        # Where the container says that packets are missing. It says so at a join too.
        self._breaks: deque[Fraction] = deque(maxlen=100)
        self._starts_at_keyframe: bool | None = None
        self._undecoded: list[Fraction] = []  # the timestamps of packets without a frame yet
        self._origin = (stream.start_time or 0) * stream.time_base
        self._position = self._origin  # the timestamp of the last packet
        self._end = Fraction(0)
        self._read = self._lost = 0

    def _note_damage(self, timestamp: Fraction) -> None:
        self._damage.append(timestamp)
        if self._first_damage is None:
            self._first_damage = max(timestamp - self._origin, Fraction(0))

    def _packets(self) -> Iterator[Any]:
        """The stream's packets. Those of the sound are read too, to see where the file ends."""
        import av

        container, start, size = self._stream.container, None, 0
        contiguous = container_is(self._stream, 'matroska', 'flv')
        try:
            for packet in container.demux():
                if contiguous and packet.pos is not None and packet.pos != start:
                    if start is not None and packet.pos - start - size > _PACKET_HEADERS:
                        self._damage.append(self._position)
                    start, size = packet.pos, 0
                size += packet.size
                if (ticks := packet.dts if packet.pts is None else packet.pts) is not None:
                    end = (ticks + (packet.duration or 0)) * packet.time_base
                    self._end = max(self._end, end)
                if packet.stream.index == self._stream.index and packet.size:
                    yield packet
        except av.FFmpegError:
            self._note_damage(self._position)

    def packet_count(self) -> int:
        """How many packets are meant to be shown. A trimmed MP4 keeps others too."""
        return sum(not packet.is_discard for packet in self._packets())

    def packet_timestamps(self) -> list[int]:
        """The packets' sorted timestamps in ticks, without decoding. Empty if there is damage."""
        timestamps = []
        for packet in self._packets():
            if packet.is_corrupt or packet.pts is None:
                return []
            if not packet.is_discard:
                timestamps.append(packet.pts)
        return [] if self._damage or self._is_cut_off() else sorted(timestamps)

    def _decoded(self, packet: Any) -> list:
        import av

        try:
            return self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._note_damage(self._position)
            return []

    def _avi_index(self) -> dict[int, int]:
        """The timestamp at each position. FFmpeg counts an AVI's packets, also after a loss."""
        entries = self._stream.index_entries if container_is(self._stream, 'avi') else []
        return {entry.pos + _AVI_CHUNK_HEADER: entry.timestamp for entry in entries}

    def _frames(self) -> Iterator[Any]:
        indexed = self._avi_index()
        for packet in self._packets():
            if self._starts_at_keyframe is None:
                self._starts_at_keyframe = packet.is_keyframe
            if packet.pos in indexed and packet.dts != indexed[packet.pos]:
                packet.pts = packet.dts = indexed[packet.pos]
                self._damage.append(packet.dts * packet.time_base)
                self._end = max(self._end, (packet.dts + 1) * packet.time_base)
            if packet.pts is not None and not packet.is_discard:
                self._position = packet.pts * packet.time_base
                bisect.insort(self._undecoded, self._position)
            if packet.is_corrupt:
                self._breaks.append(self._position)
                if (packet.pos or 0) + packet.size >= self._stream.container.size:
                    continue  # decoding this stump could cost the frames that are still in flight
            yield from self._decoded(packet)
        yield from self._decoded(None)

    def _timestamp(self, frame: Any) -> Fraction | None:
        # These containers store only decoding times, from which FFmpeg guesses the others badly.
        ticks = frame.dts if container_is(self._stream, 'avi', 'asf') else frame.pts
        return None if ticks is None else ticks * self._stream.time_base

    def _in_order(self, frames: Iterable[Any]) -> Iterator[tuple[Fraction | None, Any]]:
        """Pairs frames with their timestamps, and puts one that came late in its place."""
        held: list[tuple[Any, Any]] = []
        for frame in frames:
            timestamp: Any = self._timestamp(frame)
            earlier = [each for each, _ in held]
            timed = held and None not in (timestamp, *earlier) and earlier == sorted(earlier)
            fits = timed and timestamp > earlier[0]
            held.insert(
                bisect.bisect(earlier, timestamp) if fits else len(held), (timestamp, frame)
            )
            if len(held) > _LATE_FRAMES:
                yield held.pop(0)
        yield from held

    def _lost_between(self, before: Fraction, after: Fraction, steady: bool, frame: Any) -> int:
        """How many frames are missing between two timestamps."""
        passed = bisect.bisect(self._undecoded, after)
        undecoded = sum(before < each < after for each in self._undecoded[:passed])
        del self._undecoded[:passed]
        if container_is(self._stream, 'mov') and not frame.interlaced_frame:
            return undecoded  # its index lists every frame
        missing = max(0, round((after - before) / self._period) - 1)
        if steady and missing >= _LOST_FROM.get(self._stream.container.format.name, math.inf):
            return missing
        marks = (*self._damage, *self._breaks)
        return missing and missing * any(before - _NEAR <= m <= after + _NEAR for m in marks)

    def _find_origin(self, first: Fraction) -> None:
        """Time starts at the first frame, unless frames before it could not be decoded."""
        if first > self._origin and not self._starts_at_keyframe:
            self._note_damage(self._origin)
        if first < self._origin or self._first_damage is None:
            self._origin = first

    def __iter__(self) -> Iterator[TimedFrame]:
        number, steady, time = -1, 0, -self._period
        previous = self._origin - self._period
        for timestamp, frame in self._in_order(self._frames()):
            if timestamp is None:
                timestamp = previous + self._period
            if not self._read:
                self._find_origin(timestamp)
                previous = self._origin - self._period
            step = timestamp - previous
            if step <= 0:  # timestamps start again where two recordings were joined
                step = self._period
                self._breaks = deque((t for t in self._breaks if abs(t - previous) > _NEAR), 100)
            lost = self._lost_between(previous, timestamp, steady >= _STEADY_FRAMES, frame)
            if lost or frame.is_corrupt:
                self._note_damage(previous + self._period if lost else timestamp)
            steady = steady + 1 if abs(step / self._period - 1) < 0.1 else 0
            number, time, previous = number + 1 + lost, time + step, timestamp
            self._read, self._lost = self._read + 1, self._lost + lost
            yield TimedFrame(number, time, frame)

    def _is_cut_off(self) -> bool:
        stream = self._stream
        if container_is(stream, 'mpegts'):
            return all(stream.container.size % size for size in _TRANSPORT_PACKET_SIZES)
        if container_is(stream, 'avi') and stream.frames:  # which counts ticks of the time base
            stated = stream.frames * stream.time_base
        elif container_is(stream, 'mov'):
            stated = (stream.duration or 0) * stream.time_base
        elif container_is(stream, 'matroska', 'asf', 'flv'):
            stated = Fraction(stream.container.duration or 0, 1_000_000)
        else:
            return False  # the file states no length
        slack = 0.1 if container_is(stream, 'matroska', 'avi') else 0.5
        return self._end < stated - max(slack, 2 * self._period)

    def fault(self) -> str | None:
        """What could not be read, in words."""
        if self._breaks:
            self._note_damage(self._breaks[0])
        if self._read and self._first_damage is None and not self._is_cut_off():
            return None
        lost = f', and {self._lost} between them are lost' if self._lost else ''
        start = self._first_damage
        place = '' if start is None else f', first near {float(start):.1f} s'
        return f'damaged or cut off{place}; {self._read} frames could be read{lost}'
