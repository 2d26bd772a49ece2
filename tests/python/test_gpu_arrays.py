"""PyTorch and CuPy arrays. These need a GPU and those libraries."""

import numpy as np
import pytest
from support import needs_device, scene

import tripod

IMAGE = np.random.default_rng(1).integers(0, 256, (300, 401, 3), np.uint8)


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")

    def upload(self, array):
        return self.module.from_numpy(array).cuda()

    def download(self, array):
        return array.cpu().numpy()

    def new_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


class Cupy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")

    def upload(self, array):
        return self.module.asarray(array)

    def download(self, array):
        return array.get()

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


@pytest.fixture(params=[Torch, Cupy])
def gpu(request):
    needs_device("cuda")
    return request.param()


@pytest.mark.parametrize(
    "call",
    [
        lambda a: tripod.gray(a[5:, 7:]),
        lambda a: tripod.luv(a[::2, ::3]),
        lambda a: tripod.integral(a[..., 1]),
        lambda a: tripod.pyr_down(tripod.convert(a, "float32", 0.5)),
        lambda a: tripod.resize(a, (77, 50)),
        lambda a: tripod.corners(a),
        lambda a: tripod.flow(a[1:], a[:-1]),
        lambda a: tripod.track_points(a[1:], a[:-1], [[50, 60], [70.5, 9]])[0],
        lambda a: tripod.track_points(a[1:], a[:-1], tripod.corners(a))[1],
        lambda a: tripod.reduce(a, "sum"),
        lambda a: tripod.reduce(a[:, ::2].swapaxes(0, 1), "mean", (0, 2)),
        lambda a: tripod.gray(a, out=a[..., 0]),
    ],
)
def test_results_stay_on_the_gpu_and_match_the_cpu(gpu, call):
    uploaded = gpu.upload(IMAGE)
    result = call(uploaded)
    assert type(result) is type(uploaded)
    np.testing.assert_array_equal(gpu.download(result), call(IMAGE.copy()), strict=True)


def test_work_is_in_the_order_of_the_current_stream(gpu):
    for _ in range(3):
        with gpu.new_stream():
            values = gpu.upload(np.zeros((8000, 8000), np.float32))
            for _ in range(30):
                values += 1
            assert gpu.download(tripod.reduce(values, "min") + 1) == 31


def test_objects_follow_their_frames_across_streams(gpu):
    on_gpu, on_cpu, field, watcher = tripod.Background(), tripod.Background(), tripod.FlatField(), tripod.Watcher()
    field.add_flat(scene(1)[0])
    moved = tripod.FlatField.from_bytes(field.to_bytes())
    for number, frame in enumerate(scene(3)):
        with gpu.new_stream():
            uploaded = gpu.upload(frame)
            assert np.array_equal(gpu.download(on_gpu.apply(uploaded)), on_cpu.apply(frame))
            assert np.array_equal(gpu.download(moved.apply(uploaded)), field.apply(frame))
            assert len(watcher.push(uploaded, number).objects) == (number >= 20)
    assert np.array_equal(gpu.download(on_gpu.picture()), on_cpu.picture())


def test_mixing_places_is_refused(gpu):
    with pytest.raises(ValueError, match="out is on cpu"):
        tripod.gray(gpu.upload(IMAGE), out=np.empty((300, 401), np.uint8))
    with pytest.raises(ValueError, match="on cuda:0, but the work is to run on cpu"):
        tripod.gray(gpu.upload(IMAGE), device="cpu")


def test_a_host_tensor_gives_a_numpy_array():
    torch = pytest.importorskip("torch")
    assert tripod.reduce(torch.ones(3, 4, requires_grad=True), "sum", 0, torch.int32).tolist() == [3] * 4
