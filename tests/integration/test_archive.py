"""The built collection, installed elsewhere, on the newest ansible-core with fact injection off."""

import json
import tarfile

import pytest

from tests.boards import BUILD, PROJECT, run
from tests.boards.wheels import pair_entry
from tests.plays import VENV, play, reach, tasks

NEWEST = BUILD / "venv/core-newest/bin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    run(NEWEST / "ansible-galaxy", "collection", "build", "--output-path", folder, PROJECT, input="")
    archive = next(folder.glob("*.tar.gz"))
    run(NEWEST / "ansible-galaxy", "collection", "install", "--force", "-p", folder, archive, cwd=folder, input="")
    return folder


def test_the_archive_holds_the_product_alone(installed):
    with tarfile.open(next(installed.glob("*.tar.gz"))) as archive:
        members = archive.getmembers()
    assert {member.name.split("/")[0] for member in members if "/" in member.name} == {
        *("docs", "inventories", "meta", "playbooks", "plugins", "roles")
    }
    assert [member.name for member in members if member.issym() or "__pycache__" in member.name] == []


@pytest.mark.parametrize(("kind", "folder"), [("module", "modules"), ("filter", "filter")])
def test_every_plugin_has_documentation(installed, kind, folder):
    names = {f"edgeml.jetson.{path.stem}" for path in PROJECT.glob(f"plugins/{folder}/*.py")}
    variables = {"ANSIBLE_COLLECTIONS_PATH": str(installed), "LC_ALL": "C.UTF-8"}
    shown = run(NEWEST / "ansible-doc", "--json", "-t", kind, *names, env=variables, cwd=installed, input="")
    assert set(json.loads(shown.stdout)) == names


def test_every_module_and_filter_runs(installed, start, tmp_path):
    """The playbook calls the internal ones, and the tasks after it the public ones."""
    hosts = {"board": reach(start("orin"), jetson_pytorch_wheels=[pair_entry(tmp_path, "3.10")])}
    newest = {"core": "core-newest", "collections": installed}

    site = play("edgeml.jetson.site", hosts, **newest).succeeded()
    assert "board Jetson Orin Nano 8GB 6.2 2.3.0 0.18.0 skipped ok" in site.text
    assert "2.3.0 (kept) 0.18.0 (kept) 12.6 your entry" in play("edgeml.jetson.plan", hosts, **newest).succeeded().text

    assert "0.18.0 skipped ok" in play("edgeml.jetson.verify", hosts, **newest).succeeded().text

    shown = {
        "gathered": "{{ gathered }}",
        "image": "{{ ansible_facts.jetson.is_jetson }}",
        "default": "{{ (gathered | combine({'machine': 'aarch64'}) | edgeml.jetson.resolve('2.10')).torch.version }}",
        "imports": "{{ ansible_facts.jetson_imports }}",
        "others": "{{ [binary.sass, checked.checks[0].status, ('nvcc: not found' | edgeml.jetson.explain)[0].id] }}",
    }
    steps = tasks(
        {"ansible.builtin.set_fact": {"gathered": "{{ ansible_facts.jetson }}"}},
        {"edgeml.jetson.jetson_facts": {"root": "/srv"}},
        {"edgeml.jetson.import_facts": {"python": f"{VENV}/bin/python", "packages": ["torch", "absent"]}},
        {"edgeml.jetson.apt_packages": {"names": ["cuda-toolkit-12-6"]}},
        {"edgeml.jetson.nvme_volume": {}},
        {
            "edgeml.jetson.binary_info": {"path": f"{VENV}/lib/python3.10/site-packages/torchvision"},
            "register": "binary",
        },
        {
            "edgeml.jetson.torch_check": {"python": f"{VENV}/bin/python", "checks": "import_torch"},
            "register": "checked",
        },
        {"edgeml.jetson.swap_file": {"size": 0}, "become": True},
        {"name": "show", "ansible.builtin.debug": {"msg": shown}},
        gather_facts=True,
        vars={"ansible_facts_modules": ["smart", "edgeml.jetson.jetson_facts"]},
    )
    found = play(steps, hosts, **newest).succeeded().result_of("show")["msg"]

    assert (found["gathered"]["l4t"], found["gathered"]["cudnn"]) == ("36.4.3", "9.3.0")
    assert found["gathered"]["cuda"] == {
        "version": "12.6",
        "home": "/usr/local/cuda-12.6",
        "nvcc": True,
        "toolkits": ["12.6"],
    }
    assert found["gathered"]["python"] == {"executable": "/usr/bin/python3", "version": "3.10.18"}
    assert ("sm_87" in found["others"][0], found["others"][1:]) == (True, ["passed", "cuda-not-on-path"])
    assert (found["image"], found["default"]) == (False, "2.10.0")
    assert {name: each["status"] for name, each in found["imports"].items()} == {"torch": "ok", "absent": "missing"}
