"""Output that people published from real devices. Expected values were read off the files."""

import csv
from pathlib import Path
from statistics import fmean

import pytest

from ascendc_lab.profiling import ProfileError, read_profiles

DATA = Path(__file__).parents[3] / "shared" / "data" / "msprof"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the published msProf files are absent")

# Launches, then the first one's source, duration and bottleneck.
SETS = {
    "op-vector-add-9x": (1, "measured", 95.981918, "aiv_scalar"),
    "op-vector-nested": (1, "measured", 4.36, "aiv_scalar"),
    "op-cube-spmm": (1, "measured", 413.988281, "aic_mte2"),
    "op-mix-gemv": (1, "measured", 494.23999, "aiv_mte2"),
    "app-add-cann900": (700, "measured", 13.78, "aiv_mte2"),
    "app-matmul-cann900": (700, "measured", 12.38, "aic_scalar"),
    "app-slice-cann900": (20, "measured", 13.36, "aiv_mte2"),
    "sim-vector-cast": (1, "simulated", None, "aiv_mte2"),
    "sim-mix-gemv": (1, "simulated", None, "aiv_vec"),
}


@pytest.mark.parametrize("name", SETS)
def test_every_set_loads_plots_and_survives_saving(name, tmp_path):
    count, source, duration, bottleneck = SETS[name]
    profiles = read_profiles(DATA / name)
    first = profiles[0]
    assert (len(profiles), first.source, first.bottleneck) == (count, source, bottleneck)
    assert duration in (None, first.duration_us)
    assert source in " ".join(text.get_text() for text in first.plot().texts)
    (again,) = read_profiles(first.save(tmp_path))
    assert str(again) == str(first)


@pytest.mark.parametrize("name", ["op-vector-add-9x", "op-cube-spmm", "op-mix-gemv"])
def test_pipes_are_the_means_of_the_cells_that_are_not_missing(name):
    (table,) = (DATA / name).rglob("PipeUtilization.csv")
    rows = list(csv.DictReader(table.read_text().splitlines()))
    pipes = read_profiles(table)[0].pipes
    assert len(pipes) == {"op-vector-add-9x": 4, "op-cube-spmm": 6, "op-mix-gemv": 10}[name]
    for key, mean in pipes.items():
        cells = [row[f"{key}_time(us)"] for row in rows]
        assert mean == pytest.approx(fmean(float(cell) for cell in cells if "A" not in cell))


def test_mix_ratios_give_the_times_of_the_pipe_table(tmp_path):
    for table in ("OpBasicInfo.csv", "Memory.csv"):
        (tmp_path / table).write_bytes(next((DATA / "op-mix-gemv").rglob(table)).read_bytes())
    cores = {core.name: core for core in read_profiles(tmp_path)[0].cores}
    assert cores["AIV 0"].busy_us["aiv_mte2"] == pytest.approx(312.250549, rel=1e-5)


def test_bytes_follow_from_the_active_bandwidth():
    (profile,) = read_profiles(DATA / "op-vector-add-9x")
    assert profile.totals.gm_bytes == pytest.approx(3 * 45 * 20480 * 4, rel=0.01)


def test_times_that_were_not_collected_are_not_zero():
    last = read_profiles(DATA / "app-add-cann900")[-1]
    assert (last.duration_us, last.pipes, last.blocks) == (2.88, {}, None)
    assert read_profiles(DATA / "app-add-cann900")[0].utilisation["aiv_mte2"] == 0.481


def test_a_simulators_waits_are_not_busy_time():
    (profile,) = read_profiles(DATA / "sim-vector-cast")
    assert profile.pipes["aiv_mte2"] == pytest.approx(0.859)
    assert profile.pipes["aiv_mte3"] == pytest.approx(0.381)
    assert 0.068 <= profile.pipes["aiv_vec"] < 0.1
    assert profile.totals.gm_bytes == 52736 + 26368
    assert profile.timeline().png()


def test_an_unbalanced_kernel_is_called_so():
    advice = read_profiles(DATA / "op-cube-spmm")[0].advice[0]
    assert advice.kind == "imbalance"
    assert "412 µs" in advice.message


@pytest.mark.parametrize(
    "name", ["npu-smi", "npu-smi/910b4.txt", "app-slice-cann900/task_time.csv"]
)
def test_other_output_is_refused(name):
    with pytest.raises(ProfileError, match=r"no profile|column"):
        read_profiles(DATA / name)
