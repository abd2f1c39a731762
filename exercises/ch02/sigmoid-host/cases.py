import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (16384, 49152):
        x = rng.uniform(-8, 8, n).astype(np.float32)
        yield Case(f"n = {n}", [x, Out(1 / (1 + np.exp(-x))), n])
