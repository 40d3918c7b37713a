"""Which group_vars and host_vars apply. Each names a connection plugin that does not exist, so a run says which."""

import os
import re
import shutil

import pytest

from simulator import BUILD, PROJECT, run, write_tree

PLAYBOOKS = sorted(path.name for path in PROJECT.glob("playbooks/*.yml"))
IMPORT = "- ansible.builtin.import_playbook: edgeml.jetson.plan\n"
NO_SSH = "{ansible_connection: ssh, ansible_ssh_executable: /from_nowhere}"


def marked(word):
    return f"ansible_connection: from_{word}\n"


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for name in ("playbooks", "plugins", "roles", "meta", "collections"):
        shutil.copytree(PROJECT / name, folder / name, symlinks=True)
    for name in (*PLAYBOOKS, "ansible.cfg"):
        shutil.copy(PROJECT / name, folder)
    return write_tree(folder, {"group_vars/all.yml": marked("checkout")})


@pytest.fixture
def start(checkout):
    def started(*arguments, cwd=checkout, inventory="localhost,", core="dev"):
        command = (BUILD / f"venv/{core}/bin/ansible-playbook", *arguments, "-i", inventory, "-c", "from_nowhere")
        variables = {**os.environ, "ANSIBLE_COLLECTIONS_PATH": str(checkout / "collections")}
        done = run(*command, cwd=cwd, env=variables, input="", check=False)
        return " ".join(f"{done.stdout} {done.stderr}".split())

    return started


def sources(output):
    return set(re.findall(r"\bfrom_(\w+)", output))


@pytest.mark.parametrize("playbook", [*PLAYBOOKS, "playbooks/site.yml", "edgeml.jetson.site"])
def test_those_in_the_checkout_apply_without_an_inventory_file(start, playbook):
    assert sources(start(playbook)) == {"checkout"}


@pytest.mark.parametrize("core", ["core-2.16", "dev", "core-newest"])
def test_they_rank_as_a_playbooks_do_against_an_inventory_elsewhere(start, checkout, tmp_path, core):
    write_tree(tmp_path, {"lab/hosts": "a\nb\n[orins]\nc\n", "lab/group_vars/orins.yml": marked("inventory")})
    write_tree(checkout, {"host_vars/b.yml": marked("host")})
    output = start(checkout / "plan.yml", cwd=tmp_path, inventory="lab/hosts", core=core)
    assert sources(output) == {"checkout", "host", "inventory"}


def test_those_beside_a_playbook_that_imports_ours_apply(start, tmp_path):
    write_tree(tmp_path, {"theirs/robots.yml": IMPORT, "theirs/group_vars/all.yml": marked("project")})
    assert sources(start(tmp_path / "theirs/robots.yml")) == {"project"}


def test_a_run_from_an_unrelated_folder_gets_neither_its_variables_nor_the_checkouts(start, tmp_path):
    web = {"web/group_vars/all.yml": marked("web"), "web/web.yml": "- {hosts: none_here, tasks: []}\n"}
    assert sources(start("web.yml", "edgeml.jetson.plan", cwd=write_tree(tmp_path, web) / "web")) == {"nowhere"}


def test_playbooks_from_two_folders_are_refused(start, tmp_path):
    output = start("plan.yml", write_tree(tmp_path, {"theirs/robots.yml": IMPORT}) / "theirs/robots.yml")
    assert ("Run one playbook at a time" in output, sources(output)) == (True, set())


def test_those_of_a_group_that_the_inventory_lacks_stop_the_run_until_they_are_moved(start, checkout):
    misplaced = (checkout / "group_vars/all.yml").rename(checkout / "group_vars/jetsons.yml")
    output = start("plan.yml")
    assert ("Move its variables to group_vars/all.yml" in output, sources(output)) == (True, set())
    assert sources(start("plan.yml", "-e", "jetson_hosts=all")) == {"nowhere"}
    assert sources(start("plan.yml", inventory=write_tree(checkout, {"lab": "[jetsons]\na\n"}) / "lab")) == {"checkout"}
    misplaced.rename(checkout / "group_vars/all.yml")
    assert sources(start("plan.yml")) == {"checkout"}


@pytest.mark.parametrize("core", ["core-2.16", "core-newest"])
def test_those_that_shape_the_play_stop_it_until_they_are_given_in_time(start, checkout, core):
    values = "{jetson_serial: [1, 50%], jetson_hosts: [a, 'b:!c']}"
    write_tree(checkout, {"group_vars/all/play.yml": values, "group_vars/all/no_ssh.yml": NO_SSH})
    (checkout / "group_vars/all.yml").unlink()
    write_tree(checkout, {"robots.yml": f"- {{ansible.builtin.import_playbook: site.yml, vars: {values}}}"})
    output = start("site.yml", inventory="a,b,c", core=core)
    assert ("set jetson_hosts and jetson_serial, but" in output, sources(output)) == (True, set())
    for arguments in (("site.yml", "-e", values), ("robots.yml",)):
        output = start(*arguments, inventory="a,b,c", core=core)
        assert ("too late" in output, sources(output)) == (False, {"nowhere"})
