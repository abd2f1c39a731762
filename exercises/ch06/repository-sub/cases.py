import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for shape, cores in (((8, 2048), 8), ((33, 31), 1), ((301, 1000), 20)):
        x1, x2 = rng.uniform(-100, 100, (2, *shape)).astype(np.float32)
        y = Out(x1 - x2, rtol=0, atol=0)
        yield Case(f"float32 {shape}", [x1, x2, y], requires={"cores": cores})
