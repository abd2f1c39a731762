import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for shape, dtype in [
        ((8, 2048), np.float16),
        ((8, 2048), np.float32),
        ((3, 16384), np.float16),
    ]:
        x, y = rng.uniform(-100, 100, (2, *shape)).astype(dtype)
        yield Case(f"{dtype.__name__} {shape}", [x, y, Out(x - y, rtol=0, atol=0)])
