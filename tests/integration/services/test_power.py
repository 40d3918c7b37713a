import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._power.mode import confirm_after_reboot

from simulator.plays import play, reach
from simulator.stand_ins.system import CLOCKS, FAN, MASK, NANO_MODES, REBOOTED, add_power_tools, mode_table
from simulator.stand_ins.wheels import pair_entry
from tests.support.direct_board import DirectBoard
from tests.support.services import settings_of, step, verdicts


@pytest.fixture
def orin(machine):
    add_power_tools(machine.start("orin"))
    yield machine
    assert machine.root(f"test -e {REBOOTED}", check=False).returncode


def power(machine, **wishes):
    return step(
        machine,
        "power",
        **{
            name if name.startswith(("jetson", "check")) else f"jetson_power_{name}": wish
            for name, wish in wishes.items()
        },
    )


def facts(machine):
    return machine.module("jetson_facts")["ansible_facts"]["jetson"]["power"]


def said(machine, command):
    return machine.root(command).stdout.strip()


def test_a_mode_that_needs_a_reboot_is_pending_until_the_next_boot(orin):
    assert "pending until a reboot" in power(orin, mode="7w", check_mode=True).said[-1]
    assert facts(orin)["pending_mode"] is None

    assert power(orin, mode="7w").said == [
        "The power mode 7W is pending until a reboot. Reboot the board, or set jetson_reboot."
    ]
    assert facts(orin) == {"mode": "25W", "pending_mode": "7W", "modes": ["15W", "25W", "MAXN_SUPER", "7W"]}
    assert verdicts(orin, jetson_power_mode="7W")["power_mode"][0] == verdicts(orin)["power_mode"][0] == "warning"
    assert power(orin, mode="7W").changes == []
    allowed = power(orin, mode="7W", jetson_reboot=True)
    assert (allowed.changes, allowed.record.flags["power"]) == (["reboot for the power mode 7W"], "reboot")
    with pytest.raises(Refusal, match="was rebooted, and the power mode 7W is still not in force"):
        DirectBoard(orin).change(confirm_after_reboot, "7W")

    power(orin, mode="25W")
    assert (facts(orin)["mode"], facts(orin)["pending_mode"]) == ("25W", None)
    power(orin, mode="7W")
    orin.root(f"rm {MASK} /run/edgeml-jetson-power; systemctl restart nvpmodel")  # All that a boot does to these.
    DirectBoard(orin).change(confirm_after_reboot, "7W")
    assert verdicts(orin, jetson_power_mode="7W")["power_mode"] == ("passed", "7W")
    assert verdicts(orin, jetson_power_mode="max")["power_mode"][0] == "failed"


def test_clocks_fan_and_desktop_are_set_and_taken_back(orin):
    wishes = {"clocks": True, "fan": "Cool", "desktop": False}
    variables = {f"jetson_power_{name}": wish for name, wish in wishes.items()}
    assert {verdicts(orin, **variables)[f"power_{name}"][0] for name in wishes} == {"failed"}
    power(orin, **wishes)
    assert {verdicts(orin, **variables)[f"power_{name}"][0] for name in wishes} == {"passed"}
    assert said(orin, f"cat {CLOCKS} {FAN}; systemctl get-default").splitlines() == [
        "held for pmode:0001",
        "FAN1:FAN_PROFILE:cool",
        "multi-user.target",
    ]

    power(orin, mode="max")
    assert said(orin, f"cat {CLOCKS}") == "held for pmode:0002"
    orin.root("systemctl stop nvfancontrol")  # As jetson_clocks --fan does.
    assert power(orin, **wishes).changes == ["set the fan's profile to cool"]

    back = {"clocks": False, "fan": "default", "desktop": True}
    power(orin, **back)
    assert said(orin, f"cat {CLOCKS} {FAN}; systemctl get-default").splitlines() == [
        "following",
        "FAN1:FAN_PROFILE:quiet",
        "graphical.target",
    ]
    assert (
        said(
            orin, "find /etc /var/lib -name '*edgeml-jetson-clocks*' -o -name fan.json; readlink /etc/nvfancontrol.conf"
        )
        == "nvpower/fan.conf"
    )
    assert power(orin, **back).changes == []


def test_what_cannot_be_done_is_refused_before_anything_else_is(orin):
    orin.root("systemctl set-default rescue.target")
    before = settings_of(orin)
    for wishes, words in (
        ({"mode": "turbo", "clocks": True}, "no such mode. Choose among: 15W, 25W, MAXN_SUPER, 7W, or max"),
        ({"mode": "max", "fan": "loud"}, "one of: quiet, cool"),
        ({"mode": "max", "desktop": False}, "boots to rescue.target"),
    ):
        with pytest.raises(Refusal, match=words):
            power(orin, **wishes)
    assert settings_of(orin) == before

    orin.write({"/etc/nvpmodel/modes.conf": mode_table({"15W": "240\nUNWRITABLE", "25W": 240}, 1)})
    with pytest.raises(Refusal, match="failed to set power mode"):
        power(orin, mode="15W")
    assert facts(orin)["mode"] == "25W"


def test_site_refuses_an_unknown_mode_before_its_first_change_and_so_does_plan(orin, tmp_path):
    usual = {"jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10")], "jetson_report_dir": str(tmp_path)}
    hosts = {"orin": reach(orin, jetson_power_mode="MAXN", **usual)}
    before = orin.snapshot()
    for playbook in ("site.yml", "plan.yml"):
        assert "no such mode" in play(playbook, hosts).failures["orin"]
    assert orin.snapshot() == before
    assert json.loads((tmp_path / "report.json").read_text())["boards"][0]["facts"]["power"]["mode"] == "25W"


def test_a_nano_with_python_3_6(machine):
    add_power_tools(machine.start("nano"), NANO_MODES)
    machine.root("rm /etc/nvfancontrol.conf")
    power(machine, mode="5 W", clocks=True)
    assert facts(machine)["mode"] == "5W"
    with pytest.raises(Refusal, match="no fan profiles"):
        power(machine, fan="cool")
