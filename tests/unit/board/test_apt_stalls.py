"""The real apt-get, with a download method that hangs as apt's own can: without a word, and with no timeout."""

import shutil

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.commands import run_fetching
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.views import private_lists
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

pytestmark = pytest.mark.skipif(not shutil.which("apt-get"), reason="needs apt")

METHOD = """#!/bin/sh
printf '100 Capabilities\\nVersion: 1.0\\n\\n'
while read -r line; do
  case "$line" in URI:*) uri=${{line#URI: }} ;; Filename:*) file=${{line#Filename: }}; {}
    printf '400 URI Failure\\nURI: %s\\nMessage: an answer\\n\\n' "$uri" ;; esac
done
"""
SETTINGS = """
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/nothing";
Dir::Bin::Methods::odd "{folder}/method";
"""


def update(tmp_path, behaviour):
    with private_lists(SETTINGS) as (folder, options):
        for name, text in {"sources.list": "deb odd:/packages ./\n", "method": METHOD.format(behaviour)}.items():
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(0o755)
            shutil.copy(tmp_path / name, folder)
        return run_fetching(options, ["update"], limit=1.5)


def test_one_that_hangs_twice_is_refused(tmp_path):
    with pytest.raises(Refusal, match="apt stalled twice"):
        update(tmp_path, f"echo >> {tmp_path}/starts; sleep 99;")
    assert (tmp_path / "starts").read_text() == "\n\n"


def test_one_that_hangs_once_is_started_again(tmp_path):
    assert "an answer" in update(tmp_path, f"mkdir {tmp_path}/once && sleep 99;").output


def test_a_slow_download_is_left_alone(tmp_path):
    trickle = (
        f'mkdir {tmp_path}/once && for n in $(seq 40); do echo >> "$file"; sleep 0.1; done && touch {tmp_path}/whole;'
    )
    update(tmp_path, trickle)
    assert (tmp_path / "whole").exists()
