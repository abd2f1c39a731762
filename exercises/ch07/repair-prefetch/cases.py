import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for tiles in (2, 1, 7):
        x = rng.uniform(-8, 8, tiles * 256).astype(np.float32)
        yield Case(f"n = {x.size}", [x, Out(-x, rtol=0, atol=0), x.size], blocks=1)
