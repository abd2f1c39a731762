import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for shape, dtype in [
        ((1,), np.float32),
        ((33, 31), np.float16),
        ((7, 83), np.float32),
        ((8, 2048), np.float16),
        ((999, 999), np.float32),
    ]:
        x, y = rng.uniform(-100, 100, (2, *shape)).astype(dtype)
        requires = {"cores": 20} if x.size > 10_000 else {}
        yield Case(
            f"{dtype.__name__} {shape}", [x, y, Out(x - y, rtol=0, atol=0)], requires=requires
        )
