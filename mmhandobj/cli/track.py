"""Write when each hand was in view and what it touched, for videos or a camera."""

import argparse
from pathlib import Path

from ..apis.track.hand_tracker import DEFAULT_MODEL, HandTracker
from ..apis.track.live import track_live
from ..apis.track.run import track
from ..apis.track.tables import Tracked
from ..io.camera import Camera
from ..io.frames import raise_unreadable
from ..io.orientation import Orientation
from ..tracking.settings import HANDS, TrackerSettings
from ..utils.errors import InputError
from .options import add_fps_argument, add_frame_arguments, add_model_arguments, frame_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'A number as the input is the index of a camera, which is read until Ctrl-C.'
    add_frame_arguments(parser, stride=1)
    add_fps_argument(parser)
    add_model_arguments(parser, DEFAULT_MODEL, TrackerSettings.score_thr)
    parser.add_argument(
        '--hands',
        choices=HANDS,
        default=TrackerSettings.hands,
        help="follow the camera wearer's hands, or for a fixed camera those of any one person "
        '(default: %(default)s)',
    )
    parser.add_argument(
        '--contact-thr',
        type=float,
        default=TrackerSettings.contact_thr,
        help='the evidence that a contact needs; lower it to find more (default: %(default)s)',
    )
    parser.add_argument(
        '--min-duration',
        type=float,
        default=TrackerSettings.min_duration,
        help='the seconds that a change of state must last to count (default: %(default)s)',
    )
    parser.add_argument('--no-vis', action='store_true', help='write no overlays or thumbnails')
    parser.add_argument('--resume', action='store_true', help='continue the run in --out')


def _camera_index(args: argparse.Namespace) -> int | None:
    first, *others = args.input
    if others or not first.isdecimal() or Path(first).exists():
        return None
    if args.resume or args.fps or args.stride > 1:
        raise InputError('a camera takes none of --resume, --fps and --stride')
    return int(first)


def _say(tracked: Tracked, out: Path) -> None:
    for timeline in tracked.timelines:
        left, right = (len(timeline.contacts(side)) for side in timeline.runs)
        print(f'{timeline.file}: {timeline.end:.1f} s; contacts: {left} left, {right} right')
    if tracked.not_worn:
        print(
            f'{", ".join(tracked.not_worn)}: hands are seen, but hardly any are the camera '
            "wearer's. For a fixed camera, add --hands any."
        )
    if tracked.timelines:
        print(f'Report: {out / "report.html"}')


def _tracker(args: argparse.Namespace) -> HandTracker:
    return HandTracker(
        args.model, args.hands, args.score_thr, args.contact_thr, args.min_duration, args.device
    )


def run(args: argparse.Namespace) -> None:
    if (index := _camera_index(args)) is not None:
        tracker, camera = _tracker(args), Camera(index, Orientation(args.rotate, args.mirror))
        print('Tracking. Press Ctrl-C to finish.')
        _say(track_live(camera, tracker, args.out, not args.no_vis), args.out)
        raise_unreadable(camera.errors)
        return
    source = frame_source(args)
    if tracked := track(source, _tracker(args), args.out, not args.no_vis, args.resume):
        _say(tracked, args.out)
    else:
        print(f'{args.out}: the run is finished already')
    source.raise_errors()
