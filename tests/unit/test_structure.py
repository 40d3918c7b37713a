"""The packages and their order, as the tables in docs/internals.md give them."""

import ast
import re

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import STEPS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.due import DUE

from simulator import PROJECT

PLUGINS = PROJECT / "plugins"
ORDER = re.findall(r"(?m)^\| `((?:module|plugin)_utils/_\w+)` \|", (PROJECT / "docs/internals.md").read_text())
MOST_FILES, MOST_VARIABLES = 20, 15


def imports_of(path):
    """Full dotted names, from the project's root."""
    package = path.relative_to(PROJECT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, [*start, node.module, alias.name])) for alias in node.names)


def test_the_manual_lists_every_package():
    assert sorted(ORDER) == sorted({str(path.parent.relative_to(PLUGINS)) for path in PLUGINS.glob("*_utils/*/*.py")})


@pytest.mark.parametrize("package", ORDER)
def test_a_package_is_small_and_imports_only_those_above_it(package):
    files, allowed = list((PLUGINS / package).glob("*.py")), ORDER[: ORDER.index(package) + 1]
    assert 0 < len(files) <= MOST_FILES
    for path in files:
        names = [name.split(".") for name in imports_of(path)]
        assert {"/".join(name[1:3]) for name in names if name[0] == "plugins"} <= set(allowed), path
        assert package == "plugin_utils/_ansible" or "ansible" not in [name[0] for name in names], path


def test_the_simulator_and_the_tools_need_no_test():
    files = [path for folder in ("simulator", "tools", "benchmarks") for path in (PROJECT / folder).rglob("*.py")]
    assert files
    assert [path for path in files if any(name.split(".")[0] == "tests" for name in imports_of(path))] == []


def test_the_module_that_carries_out_calls_is_sent_with_every_file_that_the_drivers_import():
    """Ansible sends only what it sees imported, and _call finds its functions by name."""

    def board_files(path):
        names = [name.split(".") for name in imports_of(path)]
        files = (PROJECT.joinpath(*name[:length]).with_suffix(".py") for name in names for length in (3, 4))
        return {file for file in files if "module_utils" in file.parts and file.exists()}

    sent, new = set(), board_files(PLUGINS / "modules/_call.py")
    while new:
        sent |= new
        new = {file for path in new for file in board_files(path)} - sent
    drivers = [*PLUGINS.glob("plugin_utils/_run/*.py"), *PLUGINS.glob("plugin_utils/_upkeep/*.py")]
    used = {file for path in drivers for file in board_files(path)}
    used = {file for file in used if file.parent.name not in ("_explain", "_verdict")}  # The drivers run these.
    assert len(used) > 20
    assert used <= sent


def test_the_roles_ask_just_the_questions_that_have_an_answer_and_keep_few_variables():
    text = "".join(path.read_text() for path in [*PROJECT.glob("roles/**/*.yml"), *PROJECT.glob("playbooks/**/*.yml")])
    assert set(re.findall(r"_due', '([^']*)'", text)) == set(DUE)
    assert len(set(re.findall(r"\b__jetson\w*", text))) <= MOST_VARIABLES


@pytest.mark.parametrize("name", STEPS)
def test_a_steps_role_runs_it(name):
    text = "".join(path.read_text() for path in PROJECT.glob(f"roles/{name}/tasks/*.yml"))
    assert re.search(rf"_step: {{name: {name}(, part: converge)?}}", text)
