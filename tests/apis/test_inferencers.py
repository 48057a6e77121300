import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image
from support import cli, lines, write_video

from mmhandobj.apis import HandObjectInferencer, HandSegInferencer
from mmhandobj.demo.run import demo_config
from mmhandobj.io.images import read_image
from mmhandobj.structures.frame import Frame
from mmhandobj.utils.errors import InputError


@pytest.fixture(scope='module')
def segment(source_checkpoint):
    return HandSegInferencer(source_checkpoint)


def test_files_arrays_and_the_command_agree(segment, demo_dir, source_checkpoint, tmp_path):
    path = demo_dir / 'data/source/test/0000.png'
    image = read_image(path)
    with_alpha = np.dstack([image, np.full_like(image[..., 0], 255)])
    results = segment([path, image, with_alpha], return_vis=True, batch_size=2)
    cli('predict', path, '--model', source_checkpoint, '--out', tmp_path)
    written = read_image(tmp_path / 'masks/0000.png')[..., 0] == 255
    assert 0.01 < written.mean() < 0.5
    for prediction in results['predictions']:
        assert np.array_equal(prediction['mask'], written)
        assert 0 < prediction['uncertainty'].max() <= 0.5
    assert [picture.shape for picture in results['visualization']] == [(96, 256, 3)] * 3
    (sample,) = segment(image, return_datasamples=True)['predictions']
    assert (sample.pred_sem_seg.data[0].cpu().numpy() == written).mean() > 0.999


def test_a_config_takes_weights(segment, demo_dir, source_checkpoint, scene_images, tmp_path):
    demo_config('source', demo_dir).dump(tmp_path / 'config.py')
    from_config = HandSegInferencer(tmp_path / 'config.py', source_checkpoint)
    ours, theirs = (next(each.stream(scene_images[0])) for each in (from_config, segment))
    assert np.array_equal(ours['uncertainty'], theirs['uncertainty'])


def test_a_stream_reads_only_a_little_ahead(segment, scene_images):
    drawn = []
    camera = (drawn.append(index) or scene_images[0] for index in range(10_000))
    assert next(segment.stream(camera, batch_size=1))['frame'] == 0
    assert len(drawn) < 10


def test_detections_are_the_commands_lines(detector_checkpoint, scene_images, tmp_path):
    video = write_video(tmp_path / 'a.mp4', scene_images)
    detect = HandObjectInferencer(detector_checkpoint)
    cli('predict', video, '--model', detector_checkpoint, '--out', tmp_path / 'out', '--no-vis')
    assert detect(video)['predictions'] == lines(tmp_path / 'out')
    assert not (tmp_path / 'out/overlays').exists()
    found = detect([video, video, scene_images[0]], out_dir=tmp_path / 'all')['predictions']
    assert found == lines(tmp_path / 'all')
    assert len(list((tmp_path / 'all/overlays').rglob('*.*'))) == 3


@pytest.fixture(scope='module')
def zoo_segment():
    return HandSegInferencer(show_progress=False)


@pytest.mark.parametrize(
    'mistake',
    [
        *(
            np.zeros((8, 8, 3)),
            np.zeros((3, 8, 8), 'B'),
            np.zeros((0, 8, 3), 'B'),
            np.zeros(8, 'B'),
        ),
        *(None, 3, b'bytes', Image.new('RGB', (8, 8)), torch.zeros(8, 8, 3)),
    ],
    ids=lambda mistake: type(mistake).__name__,
)
def test_other_inputs_are_refused(zoo_segment, mistake, tmp_path):
    for inputs in (mistake, [mistake]):
        with pytest.raises(InputError, match='expected a uint8 array'):
            zoo_segment(inputs, out_dir=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize('setting', ['batch_size', 'pred_score_thr', 'rotate'])
@pytest.mark.parametrize('value', ['two', -1, None])
def test_a_wrong_setting_is_named(zoo_segment, setting, value):
    with pytest.raises(InputError, match=f'{setting} is .*, not {value!r}'):
        zoo_segment(np.zeros((8, 8, 3), 'B'), **{setting: value})


def test_threads_that_share_an_inferencer_get_their_own_results(zoo_segment, scene_images):
    def uncertainty(image):
        return zoo_segment(image)['predictions'][0]['uncertainty']

    alone = [uncertainty(image) for image in scene_images[:4]]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(uncertainty, scene_images[:4] * 5))
    assert all(map(np.array_equal, together, alone * 5))


def test_the_wrong_kind_of_model_is_refused(detector_checkpoint):
    with pytest.raises(InputError, match='not a model for HandSegInferencer'):
        HandSegInferencer(detector_checkpoint)
    with pytest.raises(InputError, match='not one of hands-fast'):
        HandSegInferencer('hands-slow')


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_frames_side_by_side_come_out_as_they_do_alone(segment, scene_images, three_threads):
    frames = [image[: 96 - 8 * (index % 3)] for index, image in enumerate(scene_images * 4)]
    together = [*segment.stream(frames)]
    assert torch.get_num_threads() == 3
    for frame, found in zip(frames, together, strict=True):
        assert np.array_equal(found['uncertainty'], next(segment.stream([frame]))['uncertainty'])


def test_a_result_does_not_wait_for_the_next_frame(segment, scene_images):
    answered = threading.Semaphore(0)

    def camera():
        for image in scene_images:
            yield image
            assert answered.acquire(timeout=60)

    for index, found in enumerate(segment.stream(camera(), batch_size=1)):
        assert found['frame'] == index
        answered.release()


def test_the_batches_of_a_gpu_give_the_same_frames(segment, scene_images):
    frames = [
        Frame('', index, image[: 96 if index < 6 else 48], None, '')
        for index, image in enumerate(scene_images)
    ]
    batched = segment.predictor._stream_in_batches(frames, 0.3, 5)
    single = segment.predictor.stream_with_samples(frames, 0.3, 1)
    for (result, ours), (same_result, theirs) in zip(batched, single, strict=True):
        assert result.frame is same_result.frame
        torch.testing.assert_close(ours.seg_logits.data, theirs.seg_logits.data, atol=0.05, rtol=0)
