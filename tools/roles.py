"""Writes what follows from the variables and the steps: plain roles, defaults, metadata and parts of playbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import STEPS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.declaration import Declared
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.variables import DECLARED

from tools import PROJECT

# In the order of site.yml.
SUMMARIES = {
    "bootstrap": "Give Ansible a private interpreter where the board's Python is too old",
    "detect": "Identify a Jetson",
    "preflight": "Plan, fetch and refuse before any change",
    **{name: step.summary for name, step in STEPS.items()},
    "verify": "Prove that PyTorch computes, and name the cause when it does not",
}
_GALAXY = {"author": "The edgeml.jetson maintainers", "license": "GPL-3.0-or-later", "min_ansible_version": "2.16"}
_START, _END = "        # From the table of steps", "        # End of what is generated.\n"
_INCLUDE = """\
        - name: {step.title}
          ansible.builtin.include_role: {{name: edgeml.jetson.{step.name}, apply: {{tags: [{step.name}]}}}}
          when: lookup('edgeml.jetson._due', 'steps')
          tags: [{step.name}]
"""
_CHOICE = """\
        - name: Choose {step.name}
          edgeml.jetson._uninstall: {{step: {step.name}}}
          tags: [{step.name}]
"""
_TASKS = """\
---
# Written by "make generate".
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: {step.task}
  become: true
  edgeml.jetson._step: {{name: {step.name}}}
"""
_FIRST_README = """\
# edgeml.jetson.{step.name}

{step.summary}.

`ansible-doc -t role edgeml.jetson.{step.name}` and [Variables](../../docs/variables.md) list its variables.
"""


def declared_by(owner: str) -> list[Declared]:
    return [each for each in DECLARED if owner in each.variable.owners.split()]


def _yaml(data: Any, purpose: str = "") -> str:
    return f'---\n# Written by "make generate".{purpose}\n' + yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, width=120
    )


def _defaults(declared: list[Declared]) -> dict[str, Any]:
    return {each.variable.name: each.variable.default for each in declared}


def _option(declared: Declared) -> dict[str, Any]:
    default = {} if declared.variable.default is None else {"default": declared.variable.default}
    return {"type": declared.variable.kind, **default, "description": declared.doc}


def _with_steps(playbook: str, task: str) -> tuple[Path, str]:
    path = PROJECT / "playbooks" / playbook
    before, start, rest = path.read_text().partition(_START)
    tasks = "\n".join(task.format(step=step) for step in STEPS.values())
    return path, f"{before}{start}{rest.splitlines()[0]}\n{tasks}{_END}{rest.partition(_END)[2]}"


def files() -> Iterator[tuple[Path, str]]:
    for role, summary in SUMMARIES.items():
        folder, declared = PROJECT / "roles" / role, declared_by(role)
        main = {"short_description": summary, "options": {each.variable.name: _option(each) for each in declared}}
        yield folder / "meta/argument_specs.yml", _yaml({"argument_specs": {"main": main}})
        yield folder / "meta/main.yml", _yaml({"galaxy_info": {**_GALAXY, "description": summary}, "dependencies": []})
        if declared:
            yield folder / "defaults/main.yml", _yaml(_defaults(declared))
    for step in (step for step in STEPS.values() if step.task):
        yield PROJECT / "roles" / step.name / "tasks/main.yml", _TASKS.format(step=step)
        if not (readme := PROJECT / "roles" / step.name / "README.md").exists():
            yield readme, _FIRST_README.format(step=step)
    of_roles = _defaults([each for each in DECLARED if each not in declared_by("playbooks")])
    purpose = " With it, an inventory can refer to a default before its role is included, or without it."
    yield PROJECT / "playbooks/roles/all_defaults/defaults/main.yml", _yaml(of_roles, purpose)
    yield _with_steps("site.yml", _INCLUDE)
    yield _with_steps("uninstall.yml", _CHOICE)
