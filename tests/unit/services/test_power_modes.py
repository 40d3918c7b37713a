import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._base.root import Root
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.power import power_facts, read_modes
from ansible_collections.edgeml.jetson.plugins.module_utils._power.choice import choose_mode, slows_memory
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator import write_tree

XAVIER_NX = [f"MODE_{watts}W_{cores}CORE" for watts in (15, 10, 20) for cores in (2, 4, 6)] + ["MODE_10W_DESKTOP"]
SUPER = ["15W", "25W", "MAXN_SUPER", "7W"]
TREE = "/sys/firmware/devicetree/base"


def board(folder, names, is_super=False, **more):
    def mode(number, name):
        cores = int(name[-5]) if name.endswith("CORE") else 4
        online = "".join(f"CPU_ONLINE CORE_{core} {int(core < cores)}\r\n" for core in range(6))
        return f"<POWER_MODEL ID={number} NAME={name}>\r\n{online}"

    table = "# < POWER_MODEL ID=9 NAME=MAXN >\n" + "".join(mode(*each) for each in enumerate(names))
    tree = {f"{TREE}/compatible": "nvidia,p3768-0000+p3767-0005" + "-super" * is_super, f"{TREE}/model": "Jetson Orin"}
    return Root(str(write_tree(folder, {"/etc/nvpmodel.conf": table, **tree, **more})))


@pytest.mark.parametrize(
    ("names", "fastest"),
    [
        (["MAXN", "5W"], "MAXN"),
        (["MAXQ", "MAXN", "MAXP_CORE_ALL"], "MAXN"),
        (XAVIER_NX, "MODE_20W_6CORE"),
        (["7W_AI", "10W", "7W_CPU"], "10W"),
        (SUPER, "MAXN_SUPER"),
        (["MAXN_SUPER", "10W", "40W"], "MAXN_SUPER"),
        (["120W", "90W", "MAXN"], "MAXN"),
    ],
)
def test_max_is_the_fastest_whatever_its_number(tmp_path, names, fastest):
    assert choose_mode("Max", board(tmp_path, names, is_super=True)).name == fastest


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("15w", "MODE_15W"),
        ("mode_15w", "MODE_15W"),
        ("15 W", "MODE_15W"),
        ("maxn-super", "MAXN_SUPER"),
        ("MODE_7W", "7W"),
    ],
)
def test_a_name_as_people_type_it(tmp_path, asked, meant):
    assert choose_mode(asked, board(tmp_path, ["MODE_15W", "7W", "MAXN_SUPER"], is_super=True)).name == meant


@pytest.mark.parametrize(
    ("names", "asked", "words"),
    [
        (["15W", "7W"], "maxn_super", "not flashed with a Super configuration.*choose among: 15W, 7W"),
        (SUPER, "MAXN_SUPER", "lists MAXN_SUPER, but this board was not flashed"),
        (SUPER, "max", "lists MAXN_SUPER, but this board was not flashed"),
        (XAVIER_NX, "20W", "no such mode. Choose among: MODE_15W_2CORE"),
        (["MINE", "MINE"], "mine", "several modes"),
        (["MINE"], "max", "no such mode"),
        ([], "max", "lists no power mode"),
    ],
)
def test_what_a_board_does_not_have(tmp_path, names, asked, words):
    with pytest.raises(Refusal, match=words):
        choose_mode(asked, board(tmp_path, names))


@pytest.mark.parametrize("number", [0, "0", " 2 "])
def test_a_number_is_refused(number):
    with pytest.raises(Refusal, match="Give the mode's name"):
        read_settings({"jetson_power_mode": number})


@pytest.mark.parametrize(
    ("status", "found"), [("pmode:0003", ("25W", "7W")), ("pmode:0000 fmode:quiet", ("15W", None)), ("", (None, None))]
)
def test_a_mode_that_was_set_by_hand_ends_the_pending_one(tmp_path, status, found):
    files = {"/var/lib/nvpmodel/status": status, "/run/edgeml-jetson-power": "format=1 in_force=1 pending=3\n"}
    power = power_facts(board(tmp_path, SUPER, **files))
    assert (power["mode"], power["pending_mode"]) == found


def test_which_change_slows_the_memory(tmp_path):
    table = "".join(
        f"< POWER_MODEL ID={n} NAME=M{n} >\nEMC MAX_FREQ {clock}\n" for n, clock in enumerate((-1, 0, 3199, 2133))
    )
    highest, same, fast, slow = read_modes(Root(str(write_tree(tmp_path, {"/etc/nvpmodel.conf": table}))))
    pairs = ((highest, same), (same, fast), (fast, slow), (slow, highest))
    assert [slows_memory(*pair) for pair in pairs] == [False, True, True, False]
