import numpy as np

from ascendc_lab.grading.cases import Case, Out


def cases(rng):
    for blocks, tile in [(8, 128), (3, 48)]:
        x = rng.uniform(1, 100, blocks * tile * 16).astype(np.float16)
        lines = [f"block {block}: x {tile}, y {tile}, tile {tile}" for block in range(blocks)]
        arguments = [x, Out(x + x), x.size, tile]
        yield Case(f"tiles of {tile}", arguments, blocks=blocks, lines=lines, any_order=True)
