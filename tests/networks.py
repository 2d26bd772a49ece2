"""Tiny ONNX models with the layouts of real detectors.

Each gives the same two objects in any picture. A person's score is the first input plane's mean, times `gain`, so a
wrong order or scale of colours shows in it.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEIGHT = 128, 96
CELLS = [(x, y, side) for side in (8, 16, 32) for y in range(HEIGHT // side) for x in range(WIDTH // side)]
# Left, top, width and height.
PERSON, CAR, CAR_SCORE = (16, 24, 20, 48), (64, 40, 48, 24), 0.9
NAMES = {"names": str(dict(enumerate(["person", "bicycle", "car"])))}


def centred(box, shares=False):
    left, top, width, height = box
    return np.divide([left + width / 2, top + height / 2, width, height], (WIDTH, HEIGHT) * 2 if shares else 1)


def corners(box):
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


def save(path, outputs, place, gain=1, metadata=None, inputs=None, shape=(1, 3, HEIGHT, WIDTH), is_logit=False):
    """The score goes to `place` in the first output."""
    name, values = next(iter(outputs.items()))
    weights = np.zeros(values.shape, np.float32)
    weights[place] = 1
    constants = {f"fixed_{key}": one for key, one in outputs.items()}
    constants |= {"weights": weights, "gain": np.float32(gain), "zero": np.int64(0), "one": np.float32(1)}
    constants |= {"tiny": np.float32(1e-6), "shape": np.int64([-1] + [1] * (values.ndim - 1))}
    nodes = [
        ("Gather", ["images", "zero"], "plane", {"axis": 1}),
        ("ReduceMean", ["plane"], "mean", {"axes": [1, 2]}),
        ("Reshape", ["mean", "shape"], "column", {}),
        ("Mul", ["column", "gain"], "scaled", {}),
        ("Max", ["scaled", "tiny"], "score", {}),
        ("Sub", ["one", "score"], "rest", {}),
        ("Div", ["score", "rest"], "odds", {}),
        ("Log", ["odds"], "logit", {}),
        ("Mul", ["logit" if is_logit else "score", "weights"], "placed", {}),
        ("Add", ["placed", f"fixed_{name}"], name, {}),
        *(("Identity", [f"fixed_{other}"], other, {}) for other in list(outputs)[1:]),
    ]
    graph = helper.make_graph(
        [helper.make_node(kind, takes, [gives], **options) for kind, takes, gives, options in nodes],
        "detector",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, shape)]
        + [helper.make_tensor_value_info(key, TensorProto.INT64, sides) for key, sides in (inputs or {}).items()],
        [
            helper.make_tensor_value_info(key, helper.np_dtype_to_tensor_dtype(one.dtype), None)
            for key, one in outputs.items()
        ],
        [numpy_helper.from_array(np.asarray(one), key) for key, one in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, metadata or {})
    onnx.save(model, path)
    return path


def score_rows(count, classes, has_objectness, shares=False):
    """The person is in row 3, and the car in row 200, with a weaker copy in row 201."""
    first = 5 if has_objectness else 4
    rows = np.zeros((1, count, first + classes), np.float32)
    rows[0, 3, :first] = [*centred(PERSON, shares), 1][:first]
    rows[0, 200:202, :first] = [*centred(CAR, shares), 1][:first]
    rows[0, 200:202, first + 2] = CAR_SCORE, 0.5
    return rows


def yolox(path, classes=80, **options):
    rows = score_rows(len(CELLS), classes, True)
    for row in 3, 200, 201:
        x, y, side = CELLS[row]
        rows[0, row, :4] = [*(rows[0, row, :2] / side - (x, y)), *np.log(rows[0, row, 2:4] / side)]
    return save(path, {"output": rows}, (0, 3, 5), 1 / 255, **options)


def yolox_decoded(path):
    return save(path, {"output": score_rows(len(CELLS), 80, True)}, (0, 3, 5), 1 / 255)


def yolov5(path):
    return save(path, {"output0": score_rows(3 * len(CELLS), 3, True)}, (0, 3, 5), metadata=NAMES)


def yolov8(path, more=0, metadata=NAMES, **options):
    columns = score_rows(len(CELLS), 3 + more, False).transpose(0, 2, 1)
    columns[0, 7:] = 5
    return save(path, {"output0": columns}, (0, 4, 3), metadata=metadata, **options)


def yolov8_with_masks(path):
    return yolov8(path, 32, {**NAMES, "task": "segment"})


def yolov8_of_any_size(path):
    return yolov8(path, metadata={**NAMES, "imgsz": f"[{HEIGHT}, {WIDTH}]"}, shape=("batch", 3, "height", "width"))


def chosen_rows(person, car):
    rows = np.zeros((1, 300, 6), np.float32)
    rows[0, :2] = [*person, 0, 0], [*car, CAR_SCORE, 2]
    return {"output0": rows}


def suppressed(path):
    return save(path, chosen_rows(corners(PERSON), corners(CAR)), (0, 0, 4))


def yolov7_suppressed(path):
    return save(path, {"output": np.float32([[0, *corners(PERSON), 0, 0], [0, *corners(CAR), 2, CAR_SCORE]])}, (0, 6))


def ultralytics_rt_detr(path):
    rows = chosen_rows(centred(PERSON, True), centred(CAR, True))
    return save(path, rows, (0, 0, 4), metadata={**NAMES, "head": "RTDETRDecoder"})


def older_ultralytics_rt_detr(path):
    metadata = {**NAMES, "description": "Ultralytics rt-detr-l model"}
    return save(path, {"output0": score_rows(300, 3, False, True)}, (0, 3, 4), metadata=metadata)


def queries(path, names, logits, first, no_object=None, **options):
    scores, boxes = np.full((1, 100, logits), -30, np.float32), np.full((1, 100, 4), 0.5, np.float32)
    if no_object:
        scores[0, :, -1] = [0, 0] + [no_object] * 98
    scores[0, 0, first], scores[0, 1, first + 2] = 0, np.log(CAR_SCORE / (1 - CAR_SCORE))
    boxes[0, :2] = centred(PERSON, True), centred(CAR, True)
    return save(path, dict(zip(names, (scores, boxes), strict=True)), (0, 0, first), is_logit=True, **options)


def detr(path):
    return queries(path, ("logits", "pred_boxes"), 92, 1, no_object=9, inputs={"pixel_mask": ("batch", 64, 64)})


def rt_detr(path):
    return queries(path, ("logits", "pred_boxes"), 80, 0)


def rf_detr(path):
    return queries(path, ("labels", "dets"), 91, 1)


def d_fine(path):
    outputs = {
        "scores": np.float32([[0, CAR_SCORE]]),
        "labels": np.int64([[0, 2]]),
        "boxes": np.float32([[corners(PERSON), corners(CAR)]]),
    }
    return save(path, outputs, (0, 0), inputs={"orig_target_sizes": ("batch", 2)})
