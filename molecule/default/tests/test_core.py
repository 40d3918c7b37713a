"""What depends on the ansible-core that ran the scenario."""

import os
import re
from pathlib import Path

from simulator import BUILD

CORE = os.environ.get("CORE", "dev")
# ansible-core 2.16 says this of the task that it makes itself from a role's argument specs.
CORES_OWN = "Using a mapping for `action` is deprecated"


def log():
    return " ".join(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "ansible.log").read_text().split())


def test_the_core_that_was_asked_for_ran():
    (installed,) = BUILD.glob(f"venv/{CORE}/lib/*/site-packages/ansible_core-*.dist-info")
    assert set(re.findall(r"This is ansible-core ([\w.]+)", log())) == {installed.stem.partition("-")[2]}


def test_nothing_of_ours_is_deprecated():
    assert "Install and guard torch and torchvision" in log()
    warnings = re.findall(r"\[DEPRECATION WARNING\]: (.{0,200})", log())
    assert [warning for warning in warnings if not warning.startswith(CORES_OWN)] == []


def test_the_private_interpreter_is_only_where_it_is_needed(jetson, expected):
    is_needed = (CORE, expected.name) == ("core-newest", "xavier")
    assert jetson.file("/usr/local/lib/edgeml-jetson-python").exists == is_needed
