import pytest

from diceless.fronts.terminal import rendering
from diceless.kit.display import Track


@pytest.mark.parametrize("width", [40, 100])
@pytest.mark.parametrize("value", [-15, 0, 5, 15])
def test_the_marker_stands_over_its_number(width, value):
    line, scale = rendering.track(Track(-15, 15, value), width).plain.split("\n")
    place = line.index("●")
    assert scale[max(place - 1, 0) : place + 2].strip() == str(value)
    assert len(line) <= width


def test_shades_can_be_told_apart_without_colour():
    assert rendering.track(Track(-2, 2, None, (-2, -1, 0, 1, 2)), 10).plain.split("\n")[0] == " ▁▂▄▆█"
