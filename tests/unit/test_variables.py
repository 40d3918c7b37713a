"""The argument specs are the contract: defaults, code and docs follow them."""

import re

import pytest
import yaml
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.private_python import VARIABLE
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.names import declared_options, misspellings
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import DEFAULTS

from simulator import PROJECT
from tools.pages import variables as variables_page

DECLARED = declared_options()
OPTIONS = {name: option for options in DECLARED.values() for name, option in options.items()}
ROLES = sorted(path.name for path in PROJECT.glob("roles/*"))


@pytest.mark.parametrize("role", ROLES)
def test_a_roles_defaults_are_those_of_its_specs(role):
    file = PROJECT / f"roles/{role}/defaults/main.yml"
    defaults = yaml.safe_load(file.read_text()) if file.exists() else {}
    assert defaults == {name: option.get("default") for name, option in DECLARED[role].items()}


@pytest.mark.parametrize("role", ROLES)
def test_a_shared_variable_is_declared_alike_by_each_role(role):
    assert DECLARED[role] == {name: OPTIONS[name] for name in DECLARED[role]}


def test_the_code_reads_what_is_declared_with_the_same_defaults():
    of_roles = {name: option.get("default") for name, option in OPTIONS.items() if name not in DECLARED["playbooks"]}
    assert of_roles == {**DEFAULTS, VARIABLE: None}
    assert yaml.safe_load((PROJECT / "playbooks/roles/all_defaults/defaults/main.yml").read_text()) == of_roles
    playbooks = "".join(path.read_text() for path in PROJECT.glob("playbooks/**/*.yml"))
    assert set(re.findall(r"\bjetson_\w+", playbooks)) - set(of_roles) == set(DECLARED["playbooks"])


def test_the_page_is_current():
    assert variables_page.PAGE.read_text() == variables_page.text(), "Run: make generate"
    assert [name for name in OPTIONS if f"\n| `{name}` |" not in variables_page.text()] == []


def test_the_docs_misspell_no_variable():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("roles/*/README.md")]
    named = set(re.findall(r"\bjetson_\w+", "".join(page.read_text() for page in pages)))
    # The second is the docs' example of a misspelling.
    assert misspellings(named - {"jetson_facts", "jetson_torch_version", "jetson_imports"}) == {}


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("jetson_torch_version", "jetson_pytorch_version"),
        ("jetson_pytorch_pakages", "jetson_pytorch_packages"),
        ("jetson_venv", "jetson_pytorch_venv"),
        ("jetson_swapsize", "jetson_swap_size"),
        ("jetson_magma", "jetson_magma_enabled"),
        ("jetson_bootstrap_pyton", "jetson_bootstrap_python"),
        ("jetson_serail", "jetson_serial"),
        ("JETSON_USER", "jetson_user"),
        ("jetson-nvme-device", "jetson_nvme_device"),
        ("jeston_swap_size", "jetson_swap_size"),
        ("\ufeffjetson_user", "jetson_user"),
    ],
)
def test_a_near_miss_gets_the_nearest_name(name, meant):
    assert misspellings([name]) == {name: meant}


def test_real_names_and_the_host_projects_own_get_no_warning():
    theirs = ["jetson", "jetsons", "jetson_ip", "jetson_password", "jetson_model", "jetson_power_mode", "java_version"]
    assert misspellings([*OPTIONS, *theirs, "__jetson_user", "swap_size", "jetson_" + "x" * 10**6]) == {}
