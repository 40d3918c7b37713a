import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

from simulator import BUILD
from simulator.stand_ins.system import add_firmware_tables, add_power_tools
from tests.support.services import step, verdicts

WISHES = {"jetson_jtop_enabled": True, "jetson_cache_dir": str(BUILD / "cache/edgeml-jetson")}
HOME = "/usr/local/lib/edgeml-jetson-jtop"
CLIENT = "from jtop import jtop\nwith jtop() as board: board.ok(); print(board.memory['RAM']['tot'] > 0)"


@pytest.mark.parametrize(("model", "release"), [("nano", "4.3.2"), ("xavier", "7.2.2")])
def test_the_release_for_the_boards_python_serves_the_user_and_is_mended(machine, model, release):
    add_firmware_tables(machine.start(model))
    add_power_tools(machine)
    assert verdicts(machine, **WISHES)["jtop"][0] == "failed"
    step(machine, "jtop", **WISHES)
    assert machine.ssh("jtop --version").stdout.split() == ["jtop", release]
    assert machine.ssh(f'{HOME}/bin/python -c "{CLIENT}"').stdout.strip() == "True"
    assert machine.ssh(f'{HOME}/bin/python -c "{CLIENT}"', "robot", check=False).returncode
    assert machine.root(f"find {HOME} ! -type l '(' ! -user root -o ! -group root -o -perm /002 ')'").stdout == ""
    assert verdicts(machine, **WISHES)["jtop"] == ("passed", None)

    machine.root(f"rm {HOME}/lib/*/site-packages/jtop/service.py")
    assert step(machine, "jtop", **WISHES).changes[-1] == "start jtop.service"
    assert step(machine, "jtop", **WISHES).changes == []


def test_a_service_that_crashes_fails_the_board_and_the_owners_own_jtop_stays(machine):
    machine.start("orin").write(
        {"/etc/systemd/system/jtop.service.d/a.conf": "[Service]\nTemporaryFileSystem=/sys/devices/virtual\n"}
    )
    with pytest.raises(Refusal, match=r"(?s)does not start on this board.*dmi/id"):
        step(machine, "jtop", **WISHES)

    machine.write({"/usr/local/bin/jtop": "#!/bin/sh\necho mine\n"})
    assert "/usr/local/bin/jtop is from a jtop of your own" in step(machine, "jtop", **WISHES).said[-1]
    assert machine.root("jtop").stdout == "mine\n"
