import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for rows, columns in [(3, 64), (17, 8), (40, 24), (255, 56)]:
        x = rng.uniform(-8, 8, (rows, columns)).astype(np.float32)
        bias = rng.uniform(-8, 8, columns).astype(np.float32)
        expected = Out(x + bias, rtol=0, atol=0)
        yield Case(f"{rows} × {columns}", [x, bias, expected, rows, columns], blocks=1)
