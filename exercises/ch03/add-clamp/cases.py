import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for shape, dtype, low, high in [
        ((8, 2048), np.int8, 8, 16),
        ((8, 2048), np.float32, 8, 16),
        ((33, 31), np.int8, -90, 5),
        ((7, 83), np.float32, -2.5, 40.25),
    ]:
        x, y = rng.uniform(-60, 60, (2, *shape)).astype(dtype)
        expected = Out(np.clip(x + y, low, high), rtol=0, atol=0)
        attrs = {"min": float(low), "max": float(high)}
        yield Case(f"{dtype.__name__} {shape}", [x, y, expected], attrs=attrs)
