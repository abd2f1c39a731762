import io
import warnings

import matplotlib
from PIL import Image

from ascendc_lab import plotting


def test_chinese_labels_render_and_user_settings_stay(caplog):
    before = dict(matplotlib.rcParams)
    fig, ax = plotting.figure("a test")
    ax.plot([1, 2], label="矢量计算单元")
    ax.set_title("昇腾：流水线（建模）", weight="bold")
    ax.legend()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        png = fig.png()
    assert Image.open(io.BytesIO(png)).convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert caplog.text == ""
    assert len(png) < 30_000
    assert repr(fig) == "<Figure: a test>"
    assert dict(matplotlib.rcParams) == before


def test_every_spelling_of_a_pipe_has_one_colour():
    assert {plotting.pipe_colour(name) for name in ("V", "PIPE_V", "aiv_vec", "VECTOR")} == {
        plotting.ORANGE
    }
    assert len(set(plotting.PIPE_COLOURS.values())) == len(plotting.PIPE_COLOURS)
