"""Python 3.6, pip 9 and a small card, from the last ansible-core that can reach them."""

import pytest

from simulator.plays import play, reach
from simulator.stand_ins.wheels import pair_entry

INSTALLED_BYTES = 700_000_000


@pytest.mark.slow
def test_two_gigabytes_free_are_enough_and_600_megabytes_are_not(start, tmp_path):
    entry = pair_entry(
        tmp_path, "3.6", "1.10.0", "10.2", needs=["libcudart.so.10.2"], files={"torch/bulk": bytes(INSTALLED_BYTES)}
    )
    roomy, full = (
        start("nano", "--tmpfs", f"/var/lib/jetson:size={size},exec,mode=755") for size in (2 * 10**9, 600 * 10**6)
    )
    hosts = {name: reach(board, jetson_pytorch_wheels=[entry]) for name, board in (("roomy", roomy), ("full", full))}
    before = full.snapshot()

    outcome = play("site.yml", hosts, core="core-2.16")

    assert list(outcome.failures) == ["full"], outcome.output
    assert "Too little space on /var/lib/jetson: 1,2" in outcome.failures["full"]
    assert "600 MB is free" in outcome.failures["full"]
    assert full.snapshot() == before

    assert "roomy Jetson Nano 4GB 4.6.6 1.10.0 0.18.0 skipped ok" in outcome.text
    shown = roomy.ssh("python -c 'import sys, torch, numpy; print(sys.version[:3], numpy.__version__)'").stdout
    assert shown == "3.6 1.19.4\n"
    assert roomy.ssh("/usr/bin/python3 -m pip --version").stdout.startswith("pip 9.0.1")
    assert play("site.yml", {"roomy": hosts["roomy"]}, core="core-2.16").succeeded().changes == []
