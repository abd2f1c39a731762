import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    x = rng.uniform(1, 2, 64).astype(np.float32)
    yield Case("one tile", [x, Out(x / 2)], blocks=1)
