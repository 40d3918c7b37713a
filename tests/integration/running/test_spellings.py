"""Inventories and variable files as people write them give the plan of clean ones, or a message with the cause."""

import json
import os

import pytest

from simulator import BUILD, PROJECT, run, write_tree
from simulator.plays import reach
from simulator.stand_ins.wheels import pair_entry

BOM = "\ufeff"
YAML = """jetson_pytorch_version: v2.10
jetson_pytorch_venv: /home/jetson/env
jetson_pytorch_jupyter: true
jetson_pytorch_packages: [timm]
jetson_swap_size: 4G
"""
LOOSE_YAML = """jetson_pytorch_version: "2.10"
jetson_pytorch_venv: ~/env/
jetson_pytorch_jupyter: "true"
jetson_pytorch_packages: timm   # One, and no list.
jetson_swap_size: 4 GB
"""
INI = """jetson_pytorch_version=2.10.0
jetson_pytorch_venv = "~/env/"
jetson_pytorch_jupyter=yes
jetson_pytorch_packages=timm
jetson_swap_size=4g
"""


def crlf(text):
    return text.replace("\n", "\r\n")


def group(name, variables):
    return f"[{name}]\n{name}_board\n[{name}:vars]\n{variables}"


def playbook(folder, *arguments):
    variables = {"ANSIBLE_COLLECTIONS_PATH": str(PROJECT / "collections"), "XDG_CACHE_HOME": str(BUILD / "cache")}
    variables.update(ANSIBLE_PIPELINING="true", ANSIBLE_NOCOLOR="true")
    done = run("ansible-playbook", *arguments, cwd=folder, env={**os.environ, **variables}, input="", check=False)
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.slow
def test_loose_files_give_the_plan_of_clean_ones(start, tmp_path):
    indented = "".join(f"      {line}\n" for line in LOOSE_YAML.splitlines())
    common = reach(start("orin"), jetson_pytorch_wheels=[pair_entry(tmp_path, "3.10", v) for v in ("2.3.0", "2.10.0")])
    files = {
        "inventory/windows": crlf(group("ini", INI)),
        "inventory/windows.yml": BOM + crlf(f"yaml:\n  hosts:\n    yaml_board:\n{indented}"),
        "inventory/others": "clean_board\nfile_board\n"
        + group("commented", "jetson_pytorch_venv=~/env  # The old one.\n")
        + group("float", "jetson_pytorch_version=2.10\n")
        + group("capitals", "JETSON_SWAP_SIZE=4G\n"),
        "inventory/host_vars/clean_board.yml": YAML,
        "inventory/host_vars/file_board.yml": BOM + crlf(LOOSE_YAML.replace('"true"', "Yes")).rstrip(),
        "inventory/group_vars/all.json": json.dumps(common),
    }

    output = playbook(write_tree(tmp_path, files), "edgeml.jetson.plan", "-v", "-i", "inventory")

    plans = output.partition("Make the plan")[2]
    for name in ("clean", "ini", "yaml", "file"):
        plan = json.JSONDecoder().raw_decode(plans.partition(f"ok: [{name}_board] => ")[2])[0]["plan"]
        assert (plan["pytorch"]["install"]["torch"]["version"], plan["place"]["path"]) == ("2.10.0", "/home/jetson/env")
        assert (plan["requirements"], plan["swap"]["size"]) == (["timm", "ipykernel"], 4 << 30)
    assert "commented_board: jetson_pytorch_venv is '~/env # The old one.', with a comment" in output
    assert "float_board: jetson_pytorch_version was read as the float 2.1" in output
    assert "no variable 'JETSON_SWAP_SIZE', so it has no effect. Did you mean jetson_swap_size?" in output


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("[jetsons]\nrover\n", "utf-8-sig"), ("rover\n", "utf-8-sig"), ("[jetsons]\nrover\n", "utf-16")],
)
def test_a_byte_order_mark_in_an_ini_inventory_is_named(tmp_path, text, encoding):
    write_tree(tmp_path, {"jetsons": text.encode(encoding)})
    output = playbook(tmp_path, "edgeml.jetson.plan", "-i", "jetsons", "--list-hosts")
    assert "jetsons starts with a byte-order mark" in output
