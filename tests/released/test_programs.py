"""What a release offered to programs is still there."""

import json

import public_surface
import pytest

RELEASED = json.loads(public_surface.RECORD.read_text())


def still_takes(released, today):
    """Whether every call that suited the `released` parameters suits those of `today`."""

    def by_position(parameters):
        return [one.rstrip("=") for one in parameters.partition("*")[0].split()]

    old, new = set(released.split()) - {"*"}, set(today.split()) - {"*"}
    is_kept = all(one in new or f"{one}=" in new for one in old)
    are_optional = all(one.endswith("=") or one.startswith("*") for one in new - old)
    order = by_position(released)
    return is_kept and are_optional and by_position(today)[: len(order)] == order


@pytest.mark.parametrize(
    ("today", "suits"),
    [
        ("x y= z= * t= u=", True),
        ("x= y= t=", True),
        ("x y * t=", False),
        ("x z= y= * t=", False),
        ("x y= * t= u", False),
        ("x * y= t=", False),
    ],
)
def test_the_rule_for_parameters(today, suits):
    assert still_takes("x y= * t=", today) == suits


def test_no_name_option_or_exercise_is_gone_or_takes_less():
    today = public_surface.surface()
    assert RELEASED.keys() - today.keys() == set()
    assert {name for name, old in RELEASED.items() if not still_takes(old, today[name])} == set()
