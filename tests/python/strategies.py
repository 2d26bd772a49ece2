import numpy as np
from hypothesis import strategies as st

NARROW = ["uint8", "int8", "uint16", "int16", "float32"]
DEPTHS = [*NARROW, "int32", "float64"]
INTEGERS = ["uint8", "int8", "uint16", "int16", "int32", "uint32", "int64", "uint64"]


def random_values(random, shape, dtype):
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 100, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


@st.composite
def arrays(draw, dtypes, shapes):
    """Seeded values, in a slice of a larger array that may step, run backwards or be read-only."""
    shape, dtype = draw(shapes), draw(st.sampled_from(dtypes))
    steps = [draw(st.sampled_from([1, 1, 1, 1, -1, 2])) for _ in shape]
    margins = [draw(st.sampled_from([0, 0, 3])) for _ in shape]
    whole = [size * abs(step) + margin for size, step, margin in zip(shape, steps, margins, strict=True)]
    array = random_values(np.random.default_rng(draw(st.integers(0, 2**32))), whole, dtype)
    array = array[(*(slice(None, None, step) for step in steps), ...)][(*map(slice, shape), ...)]
    array.flags.writeable = draw(st.booleans())
    return array


def images(dtypes, channels=(None, 1, 2, 3, 4)):
    shapes = st.tuples(st.integers(1, 70), st.integers(1, 200), st.sampled_from(channels))
    return arrays(dtypes, shapes.map(lambda shape: shape if shape[2] else shape[:2]))
