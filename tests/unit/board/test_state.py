"""What we know of an environment: from its state, from root's record, or from the environment alone."""

import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._environment import record as venv_record
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.venv import Environment, read_state

from simulator import write_tree

SITE, SHA, LIBRARY = "lib/python3.10/site-packages", "a" * 64, "b" * 64
NEEDS = {"cuda": "12.6", "cudnn": "9", "apt": ["libopenblas0"]}
FORMAT_1 = {
    "format": 1,
    "owned": True,
    "installing": False,
    "without_torchvision": False,
    "packages": {"torch": {"sha256": SHA, "origin": "o", "fingerprint": "f"}},
    "requirements": ["six"],
    "recipe": {**NEEDS, "constraints": ["numpy<2"], "libraries": [{"filename": "l", "sha256": LIBRARY, "origin": "p"}]},
}
INSTALLED = {
    f"{SITE}/_edgeml_jetson.py": "start(\n    hide_user_site=True,\n)\n",
    f"{SITE}/torch/__init__.py": "x",
    f"{SITE}/torch-2.3.dist-info/METADATA": "Name: torch\nVersion: 2.3\n",
    f"{SITE}/torch-2.3.dist-info/RECORD": "torch/__init__.py,,1\n",
    f"{SITE}/torch-2.3.dist-info/direct_url.json": json.dumps(
        {"archive_info": {"hash": f"sha256={SHA}"}, "url": "file:///data/staging/pytorch/inbox/torch.whl"}
    ),
    "jetson/constraints.txt": "# Written by us\ntorch==2.3\nnumpy<2\n",
    f"jetson/libraries/{LIBRARY}/libx.so": "x",
}


@pytest.fixture
def venv(tmp_path, monkeypatch):
    monkeypatch.setattr(venv_record, "RECORDS", str(tmp_path / "records"))
    return write_tree(tmp_path / "venv", {**INSTALLED, "jetson/state.json": json.dumps(FORMAT_1)})


def record(venv):
    environment = Environment(str(venv), "3.10")
    environment.state["recipe"].update(NEEDS)
    environment.save_state()
    environment.update_record(Changes(check_mode=False))


def test_format_1_opens_whole_apart_from_what_root_acts_on(venv):
    state = read_state(str(venv))
    assert {key: state[key] for key in FORMAT_1} == {
        **FORMAT_1,
        "format": 2,
        "recipe": {key: FORMAT_1["recipe"][key] for key in ("constraints", "libraries")},
    }


def test_what_root_acts_on_comes_from_its_own_record_alone(venv):
    record(venv)
    stored = json.loads((venv / "jetson/state.json").read_text())
    assert set(stored["recipe"]) == {"constraints", "libraries"}

    stored["recipe"].update(apt=["evil"], cuda="13.0")
    write_tree(venv, {"jetson/state.json": json.dumps(dict(stored, owned=False))})
    state = read_state(str(venv))
    assert (state["recipe"], state["owned"]) == (FORMAT_1["recipe"], True)


@pytest.mark.parametrize(
    "text",
    [
        *("", "{", "[]", "{}", "null", '{"format": "1"}', "[" * 100000),
        json.dumps({**FORMAT_1, "requirements": "six"}),
        json.dumps({**FORMAT_1, "packages": {"torch": {"sha256": "../../key", "origin": "o", "fingerprint": "f"}}}),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_state_is_rebuilt_from_the_environment_or_from_roots_copy(venv, text):
    write_tree(venv, {"jetson/state.json": text})
    environment = Environment(str(venv), "3.10")
    state = environment.state
    assert environment.is_intact(environment.distributions()["torch"])
    assert (state["owned"], state["packages"]["torch"]["sha256"]) == (True, SHA)
    assert (state["recipe"]["constraints"], state["recipe"]["libraries"][0]["sha256"]) == (["numpy<2"], LIBRARY)

    write_tree(venv, {"jetson/state.json": json.dumps(FORMAT_1)})
    record(venv)
    whole = read_state(str(venv))
    write_tree(venv, {"jetson/state.json": text})
    assert read_state(str(venv)) == whole


def test_an_environment_that_the_user_made_in_the_place_of_ours_is_theirs(venv):
    record(venv)
    venv.rename(venv.with_name("old"))
    write_tree(venv, {"pyvenv.cfg": ""})
    assert (read_state(str(venv))["owned"], read_state(str(venv))["packages"]) == (False, {})


def test_a_newer_format_is_refused(venv):
    write_tree(venv, {"jetson/state.json": '{"format": 3}'})
    with pytest.raises(Refusal, match=r"newer edgeml\.jetson"):
        read_state(str(venv))
