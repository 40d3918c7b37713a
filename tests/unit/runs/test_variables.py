"""The variables' declarations, and the warning for a name that only looks like one."""

import re

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.names import misspellings
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.variables import DECLARED

from simulator import PROJECT

OPTIONS = [each.variable.name for each in DECLARED]


def test_each_is_declared_once_and_by_roles_that_exist():
    assert len(OPTIONS) == len(set(OPTIONS))
    owners = {owner for each in DECLARED for owner in each.variable.owners.split()}
    assert owners - {path.name for path in PROJECT.glob("roles/*")} == {"playbooks"}


def test_the_playbooks_and_roles_read_none_that_is_not_declared():
    files = [*PROJECT.glob("playbooks/**/*.yml"), *PROJECT.glob("roles/*/tasks/*.yml")]
    named = set(re.findall(r"\bjetson_\w+", "".join(path.read_text() for path in files)))
    assert named - set(OPTIONS) == {"jetson_facts"}


def test_the_docs_misspell_no_variable():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("roles/*/README.md")]
    named = set(re.findall(r"\bjetson_\w+", "".join(page.read_text() for page in pages)))
    # The second is the docs' example of a misspelling.
    assert (
        misspellings(
            named - {"jetson_facts", "jetson_clocks", "jetson_release", "jetson_torch_version", "jetson_imports"}
        )
        == {}
    )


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
    theirs = ["jetson", "jetsons", "jetson_ip", "jetson_password", "jetson_model", "jetson_location", "java_version"]
    assert misspellings([*OPTIONS, *theirs, "__jetson_user", "swap_size", "jetson_" + "x" * 10**6]) == {}
