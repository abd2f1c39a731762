import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for n in (16, 400, 8192):
        x = rng.uniform(-8, 8, n).astype(np.float16)
        yield Case(f"n = {n}", [x, Out(np.maximum(x, 0), rtol=0, atol=0), n], blocks=1)
