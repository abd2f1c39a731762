from ascendc_lab.grading.cases import Case


def cases(rng):
    yield Case("4 blocks", [], lines=[f"block {index} of 4" for index in range(4)], any_order=True)
