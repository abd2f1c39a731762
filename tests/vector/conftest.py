import numpy as np
import pytest


@pytest.fixture(autouse=True)
def _quiet_numpy():
    """Overflow and NaN are what these tests are about."""
    with np.errstate(all="ignore"):
        yield
