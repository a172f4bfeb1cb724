"""Rows and groups, wherever they stand around the robot."""

import pytest

from tests.worlds import meant, world


def cones(**rows):
    """Each row's cones are named by the row and their place in it."""
    return world(*(f"{name}{n} - cone {x} {y}" for name, row in rows.items() for n, (x, y) in enumerate(row, 1)))


LANES = cones(left=[(2, 2), (4.1, 2.3), (6.3, 1.9), (8.2, 2.2), (10, 2)], right=[(3, -2), (5.2, -2.4), (7.1, -2.1)])
FLANKS = cones(beside=[(-2, -4), (0.3, -4.2), (2.4, -3.9)], away=[(1, 2.5), (1.2, 4.4), (0.9, 6.5), (1.1, 8.3)])
FORE_AND_AFT = cones(ahead=[(4, 3), (4.3, 1), (3.9, -1), (4.1, -3)], behind=[(-4, 2), (-4.2, 0), (-3.9, -2.2)])
TIERS = cones(near=[(3, 1), (3.1, 0), (3, -1)], far=[(5, 2), (5.1, 1), (5, 0), (4.9, -1), (5, -2)])
HUDDLES = cones(few=[(4, 4), (5.2, 4.3), (4.5, 3)], many=[(4, -3), (4.6, -2.6), (4.7, -3.4), (5.3, -3), (5.4, -3.7)])


@pytest.mark.parametrize(
    ("where", "text", "cone"),
    [
        (LANES, "the farthest cone on the left", "left5"),
        (LANES, "the middle cone on the right", "right2"),
        (LANES, "the third cone back on the left", "left3"),
        (TIERS, "the farthest cone on the left", "far1"),
        (FLANKS, "the third cone on your left", "away3"),
        (FLANKS, "the middle cone on your right", "beside2"),
        (FLANKS, "the leftmost cone in the line on your right", "beside3"),
        (FLANKS, "the cone at the end of the line of four", "away4"),
        (FORE_AND_AFT, "the leftmost cone in the front row", "ahead1"),
        (FORE_AND_AFT, "the middle cone in the row behind you", "behind2"),
        (TIERS, "back row, second from the right", "far4"),
        (TIERS, "the rightmost cone in the row that has three cones", "near3"),
        (HUDDLES, "the nearest cone in the bigger group", "many1"),
    ],
)
def test_a_place_in_a_set_is_read_by_how_the_set_stands(where, text, cone):
    assert meant(f"go to {text}", where) == cone


def test_a_row_that_is_a_landmark_may_be_of_another_kind():
    yard = world("c1 - cone 4 1", "c2 - cone 4 0", "c3 - cone 4 -1", "behind - barrel 5 0", "before - barrel 2 0.5")
    assert meant("go to the barrel behind the row", yard) == "behind"
