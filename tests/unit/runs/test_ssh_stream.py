"""Ansible's own ssh connection, with a local shell in the place of ssh."""

import os

import pytest
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import connection_loader
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible.carrier import fetch, put

from simulator import write_tree


def connect(folder, before="", after=""):
    write_tree(folder, {"ssh": f'#!/bin/bash\n{before}\nsh -c "${{@: -1}}" || exit\n{after}\n'})
    connection = connection_loader.get("ssh", PlayContext())
    variables = {"ansible_ssh_executable": str(folder / "ssh"), "ansible_host": "board", "ansible_ssh_args": ""}
    connection.set_options(var_options=variables)
    return connection


@pytest.mark.parametrize("size", [0, 3_000_001])
@pytest.mark.parametrize(("before", "after"), [("", ""), ("echo hello", ""), (r"printf '\377 no end'", "echo bye")])
def test_a_file_arrives_as_it_left_whatever_the_login_prints(tmp_path, before, after, size):
    content = (b"\nedgeml-jetson file of 1 bytes\n" + os.urandom(size))[:size]
    here, there, back = (tmp_path / name for name in ("here $x", "it's `there`", "back"))
    here.write_bytes(content)
    connection = connect(tmp_path, before, after)

    put(connection, here, str(there))
    fetch(connection, str(there), back)

    assert there.read_bytes() == back.read_bytes() == content


def test_the_boards_own_reason_is_given(tmp_path):
    (tmp_path / "wheel").write_bytes(bytes(1 << 20))
    with pytest.raises(Refusal, match=r"could not be sent to the board: .*No space left on device"):
        put(connect(tmp_path), tmp_path / "wheel", "/dev/full")
    with pytest.raises(Refusal, match=r"could not be fetched from the board: .*No such file"):
        fetch(connect(tmp_path), str(tmp_path / "absent"), tmp_path / "back")
