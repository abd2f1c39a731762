import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (16384, 5120):
        x = rng.uniform(0, 10, n).astype(np.float32)
        yield Case(f"n = {n}", [x, Out(np.sinh(x)), n], blocks=8)
