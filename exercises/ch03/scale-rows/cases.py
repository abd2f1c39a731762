import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for rows in (8, 40, 128):
        x = rng.uniform(-8, 8, (rows, 64)).astype(np.float32)
        scale = rng.uniform(-8, 8, rows).astype(np.float32)
        yield Case(f"{rows} rows", [x, scale, Out(x * scale[:, None]), rows], blocks=1)
