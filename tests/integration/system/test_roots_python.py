"""Which Python root runs the modules with."""

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._ansible.board_python import _SCRIPT

from simulator import run
from simulator.plays import play, reach, role, tasks
from tests.support.drives import give, laid_out

SPY = '#!/bin/sh\nid -un >> /var/tmp/ran-as\nexec /usr/bin/python3 "$@"\n'


def test_it_is_not_the_one_in_the_users_environment_that_comes_first_on_the_logins_path(start):
    board = start("orin")
    board.write({"/home/jetson/env/bin/python3.10": SPY})
    board.root("chown -R jetson: /home/jetson/env; install -m 666 /dev/null /var/tmp/ran-as")
    board.root("sed -i '1i PATH=/home/jetson/env/bin:$PATH' /etc/bash.bashrc")
    assert board.ssh("command -v python3.10").stdout == "/home/jetson/env/bin/python3.10\n"
    play(tasks(role("detect"), become=True), {"board": reach(board)}).succeeded()
    assert "root" not in board.root("cat /var/tmp/ran-as").stdout


@pytest.fixture
def layout():
    with laid_out() as laid:
        yield laid


def call(*lines):
    return run("sh", "-c", "\n".join([_SCRIPT.read_text(), *lines]), check=False)


def test_the_private_one_is_neither_put_nor_looked_for_below_a_users_folder(layout):
    for parent, is_fit in ((layout.top, True), (layout.drive, False)):
        (parent / "python").mkdir()
        place = f"ROOTS_PLACE={parent}/python; place=$ROOTS_PLACE"
        assert (call(place, "why_unfit").stdout == "") == is_fit
        assert (call(place, 'is_writable_only_by 0 "$place"').returncode == 0) == is_fit


def test_its_archive_is_not_read_through_a_link(layout):
    (inbox := layout.drive / "upload").symlink_to(layout.roots / "file")
    call(f"place={layout.top} inbox={give(inbox)} sha256=0", "fill")
    assert [file for file in (layout.top / "unfinished").iterdir() if file.read_text()] == []
