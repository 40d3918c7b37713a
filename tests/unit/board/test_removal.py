"""The parts of an uninstall and of an image that need no board."""

import os

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes, with_block, without_block
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._base.root import Root
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.guard import (
    with_pip_option,
    without_pip_option,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.detect import Live, facts_in
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.image import soc_named
from ansible_collections.edgeml.jetson.plugins.module_utils._removal.sweeping import remove_folder

from simulator import write_tree

XAVIER = {
    "/proc/device-tree/compatible": "nvidia,p3668-0001\0nvidia,tegra194\0",
    "/etc/nv_tegra_release": "# R35 (release), REVISION: 4.1, GCID: 1, BOARD: t186ref, EABI: aarch64\n",
}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[global]\ntimeout = 9\n",
        "[install]\nconstraint = /mine.txt\nno_binary: torchaudio\n",
        "[global]\nconstraint =\n    /a.txt\n    /v/c.txt.old\n# Mine\n[list]\nformat = freeze\n",
        "[list]\nformat = freeze\n",
    ],
)
def test_pip_conf_is_as_it_was_without_our_options(text):
    guarded = with_pip_option(text, "constraint", "/v/c.txt")
    for name in ("torch", "torchvision"):
        guarded = with_pip_option(guarded, "no-binary", name, separator=",")
    for name in ("torch", "torchvision"):
        guarded = without_pip_option(guarded, "no-binary", name, separator=",")
    assert without_pip_option(guarded, "constraint", "/v/c.txt") == text


def test_what_was_added_after_our_options_stays():
    assert (
        without_pip_option("[global]\nconstraint = /v/c.txt\n    /b.txt\n", "constraint", "/v/c.txt")
        == "[global]\nconstraint =\n    /b.txt\n"
    )
    assert without_pip_option("no-binary = torch,lxml\n", "no-binary", "torch", ",") == "no-binary =lxml\n"


@pytest.mark.parametrize("at_top", [False, True])
def test_a_file_is_as_it_was_without_our_block(at_top):
    assert without_block(with_block("mine\n", "ours\n", at_top)) == "mine\n"


def test_a_sweep_follows_no_link_and_names_what_stays(tmp_path):
    write_tree(tmp_path, {"ours/lib/a": "", "ours/notes": "", "elsewhere/lib/a": ""})
    os.symlink(tmp_path / "elsewhere/lib", tmp_path / "ours/lib/linked")
    changes = Changes(check_mode=False)
    remove_folder(str(tmp_path / "ours"), lambda path: path.startswith("lib/"), changes)
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/**/*")) == [
        "elsewhere/lib",
        "elsewhere/lib/a",
        "ours/notes",
    ]
    assert changes.left == {str(tmp_path / "ours"): "it has files of yours: notes"}


@pytest.mark.parametrize(
    "name", ["tegra234", " T234", "Orin", "Jetson Orin Nano 8GB", "nvidia,tegra234", "orin-nx", "tegra23x"]
)
def test_a_chip_as_people_name_it(name):
    assert soc_named(name) == "tegra234"


@pytest.mark.parametrize(
    ("name", "message"), [("nano", "a Nano and an Orin Nano"), ("8.7", "Give tegra210"), ("orin, thor", "Give")]
)
def test_a_chip_that_is_unclear_is_refused(name, message):
    with pytest.raises(Refusal, match=message):
        soc_named(name)


def test_an_image_has_the_named_chip_and_never_its_builders(tmp_path):
    root, live = Root(str(write_tree(tmp_path, XAVIER))), Live("aarch64", "3.8.10", None, None, is_image=True)
    assert facts_in(root, live)["soc"] is None
    assert facts_in(root, live, "orin")["gpu"]["arch"] == "sm_87"
    with pytest.raises(Refusal, match=r"L4T 35\.4\.1 does not run"):
        facts_in(root, live, "thor")
    with pytest.raises(Refusal, match="this board is a tegra194"):
        facts_in(root, live._replace(is_image=False), "orin")
