from ascendc_lab.grading.cases import Case


def cases(rng):
    first = int(rng.integers(1, 1000))
    lines = [f"the kernel read {first + 8}", "freed", "freed"]
    yield Case("a run", [first], lines=lines)
