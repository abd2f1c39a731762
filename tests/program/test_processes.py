import resource
import sys

import pytest

from ascendc_lab.toolchain.processes import Access, confined, run_child


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process")
def test_a_confined_child_is_limited_by_its_launcher_alone(monkeypatch):
    limited = []
    monkeypatch.setattr(resource, "prlimit", lambda pid, *_: limited.append(pid))
    with confined(lambda command, access: command):
        run_child(["true"], timeout=60, access=Access("program"))
        assert limited == []
        run_child(["true"], timeout=60)
        assert len(limited) == 1
