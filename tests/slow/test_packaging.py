"""The built collection, as ansible-test, Galaxy's importer and ansible-builder see it."""

import json
import os
import re

import pytest
import yaml

from simulator import BUILD, PROJECT, run
from simulator.downloads.conda import installed as environment
from simulator.plays import install_collection

# ansible-test fetches pip for these from a host of its own, and the tests may count on package registries only.
NEED_ITS_HOST = "ansible-doc,changelog,import,pep8,pylint,runtime-metadata,validate-modules,yamllint"
# The first wants a module that documents each action, internal ones too.
# The rest are for PowerShell and Python 2.
NOT_FOR_US = ["action-plugin-docs", "pslint", "future-import-boilerplate", "metaclass-boilerplate"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_collection(tmp_path_factory.mktemp("packaged"))


@pytest.fixture(scope="module")
def tools():
    pypi = ["ansible-builder==3.1.1", "galaxy-importer==0.4.44"]
    return environment("packaging", ["python ==3.12.12", "shellcheck"], pypi) / "bin"


@pytest.mark.parametrize(("core", "pythons"), [("core-newest", ["3.13"]), ("core-2.16", ["3.6", "3.12"])])
def test_ansible_test_sanity(tools, tmp_path, core, pythons):
    for action in PROJECT.glob("plugins/action/[!_]*.py"):
        assert (PROJECT / "plugins/modules" / action.name).exists()
    collection = install_collection(tmp_path) / "ansible_collections/edgeml/jetson"
    folders = [BUILD / f"venv/{core}/bin", *(BUILD / f"python/{python}/bin" for python in pythons), tools]
    variables = {"PATH": ":".join([*map(str, folders), os.defpath]), "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}

    def sanity(*options):
        done = run("ansible-test", "sanity", *options, cwd=collection, env=variables, input="", check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    offered = sanity("--list-tests").split()
    skipped = [f"--skip-test={name}" for name in (*NEED_ITS_HOST.split(","), *NOT_FOR_US) if name in offered]
    for python in pythons:
        assert f'Running sanity test "compile" on Python {python}' in sanity("--python", python, *skipped)


def test_ansible_builder_finds_what_an_execution_environment_needs(installed, tools):
    found = yaml.safe_load(run(tools / "ansible-builder", "introspect", installed).stdout.partition("---")[2])
    assert {"git-core", "openssh-clients", "python3-pip"} <= {line.split()[0] for line in found["system"]}
    assert found["python"] == ["packaging  # from collection edgeml.jetson"]


def test_galaxys_importer_takes_the_archive_once_it_has_an_address(installed, tools, tmp_path):
    """Galaxy wants a repository, and the project has no public one yet."""
    built, source = next(installed.glob("*.tar.gz")), tmp_path / "source"
    source.mkdir()
    run("tar", "-xf", built, cwd=source)
    manifest = json.loads((source / "MANIFEST.json").read_text())
    manifest["collection_info"]["repository"] = "https://git.example.org/edgeml-jetson"
    (source / "MANIFEST.json").write_text(json.dumps(manifest))
    run("tar", "-czf", tmp_path / built.name, *os.listdir(source), cwd=source)
    (tmp_path / "importer.cfg").write_text("[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")  # make lint has run it.
    variables = {"PATH": f"{tools}:{os.defpath}", "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
    variables["GALAXY_IMPORTER_CONFIG"] = str(tmp_path / "importer.cfg")

    done = run(tools / "python3", "-m", "galaxy_importer.main", built.name, cwd=tmp_path, env=variables, input="")

    assert "Importer processing completed successfully" in done.stdout
    assert re.findall(r"(?m)^(?:WARNING|ERROR).*", done.stdout) == []
