"""The built collection, installed elsewhere, on the newest ansible-core with fact injection off."""

import json
import os
import re
import tarfile

import pytest

from simulator import BUILD, PROJECT, run, write_tree
from simulator.downloads.interpreter import private_python
from simulator.plays import VENV, install_collection, play, reach, tasks
from simulator.stand_ins.wheels import pair_entry

NEWEST = BUILD / "venv/core-newest/bin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_collection(tmp_path_factory.mktemp("elsewhere"))


def test_the_archive_holds_the_product_alone(installed):
    with tarfile.open(next(installed.glob("*.tar.gz"))) as archive:
        members = archive.getmembers()
    assert {member.name.split("/")[0] for member in members if "/" in member.name} == {
        *("docs", "inventories", "meta", "playbooks", "plugins", "roles")
    }
    assert [member.name for member in members if member.issym() or "__pycache__" in member.name] == []
    assert {member.name for member in members if member.isfile() and "/" not in member.name} == {
        *("CHANGELOG.md", "FILES.json", "LICENSE", "MANIFEST.json", "README.md", "ansible.cfg"),
        *(path.name for path in PROJECT.glob("playbooks/*.yml")),
    }


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        ("module", "plugins/modules/*.py"),
        ("filter", "plugins/filter/*.py"),
        ("lookup", "plugins/lookup/*.py"),
        ("role", "roles/*"),
    ],
)
def test_every_plugin_and_role_has_documentation(installed, kind, pattern):
    names = {f"edgeml.jetson.{path.stem}" for path in PROJECT.glob(pattern)}
    variables = {"ANSIBLE_COLLECTIONS_PATH": str(installed), "LC_ALL": "C.UTF-8"}
    shown = run(NEWEST / "ansible-doc", "--json", "-t", kind, *names, env=variables, cwd=installed, input="")
    assert set(json.loads(shown.stdout)) == names


@pytest.mark.slow
def test_the_repository_in_the_docs_and_an_install_from_git(start, tmp_path):
    source, repository = tmp_path / "edgeml-jetson.git", tmp_path / "infrastructure"
    run("git", "init", "--quiet", "--bare", "--initial-branch=main", source)
    git = ("git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org", f"--git-dir={source}", "--work-tree=.")
    run(*git, "add", ".", ":!build", cwd=PROJECT, check=False)
    run(*git, "commit", "--quiet", "--message=As it is now", cwd=PROJECT)
    page = (PROJECT / "docs/embedding.md").read_text().replace("https://git.example.org", tmp_path.as_uri())
    write_tree(repository, dict(re.findall(r"(?s)```yaml\n# (\S+\.yml)\n(.*?)```", page)))

    boards = {"embedded": start("xavier"), "whole": start("xavier")}
    wheels = [pair_entry(tmp_path, "3.8", cuda="11.4")]
    simulated = {"jetson_bootstrap_python": private_python(), "jetson_pytorch_wheels": wheels}
    hosts = {name: reach(board, **simulated) for name, board in boards.items()}
    inventory = {"robots": {"hosts": {"embedded": hosts["embedded"]}}, "jetsons": {"hosts": {"whole": hosts["whole"]}}}
    write_tree(repository, {"inventory.yml": json.dumps(inventory)})
    variables = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    variables.update(PATH=f"{NEWEST}:{os.defpath}", ANSIBLE_HOME=str(tmp_path), XDG_CACHE_HOME=str(BUILD / "cache"))

    def shell(commands):
        return " ".join(run("sh", "-ec", commands, cwd=repository, env=variables, input="").stdout.split())

    assert "torch ok, torchvision ok" in shell(re.search(r"(?s)```sh\n(.*?)```", page)[1])
    assert boards["embedded"].ssh("cat /etc/motd").stdout == "JetPack 5.1.2 on Debian\n"
    assert "whole Jetson Xavier NX 5.1.2 2.3.0 0.18.0 skipped ok" in shell(
        "ansible-playbook edgeml.jetson.site -i inventory.yml"
    )
    installed = tmp_path / "collections/ansible_collections/edgeml/jetson"
    assert [path for path in installed.rglob("*") if path.is_symlink() or path.name == "tests"] == []


@pytest.mark.slow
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
