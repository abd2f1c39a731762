import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for shape, dtype, weight in (
        ((8, 2048), np.float16, 5),
        ((33, 31), np.float16, 4),
        ((33, 31), np.float32, 1),
    ):
        x = rng.uniform(-100, 100, shape).astype(dtype)
        y = Out(np.abs(x), rtol=0, atol=0)
        yield Case(f"{dtype.__name__} {shape}", [x, y], weight=weight)
