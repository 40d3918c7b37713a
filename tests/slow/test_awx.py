"""The manual's execution environment, built by ansible-builder and run as AWX runs one, and a board that pulls."""

import json
import re
import shutil
import tempfile
import uuid

import ansible_runner
import pytest
import yaml

from simulator import BUILD, PROJECT, podman, run, write_tree
from simulator.board import KEY, TRUST_STORE, Board
from simulator.downloads.conda import installed as environment
from simulator.images import LABEL, LIMITS
from simulator.plays import VENV, reach
from simulator.stand_ins.wheels import pair_entry

DEFINITION, JOB, PULL = re.findall(r"```(?:yaml|sh)\n(.*?)```", (PROJECT / "docs/awx.md").read_text(), re.DOTALL)
TRUST = f"--volume={TRUST_STORE}:{TRUST_STORE}:ro"


def _base_image(tag, folder):
    """Debian, which trusts what this machine trusts."""
    run("mmdebstrap", "--variant=apt", "--include=python3-pip,ca-certificates", "bookworm", folder / "base.tar")
    changes = (f"LABEL={LABEL}=1", f"ENV=PIP_CERT={TRUST_STORE}", "ENV=LC_ALL=C.UTF-8")
    podman("import", *(f"--change={change}" for change in changes), folder / "base.tar", tag)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ee")
    base, built = (f"localhost/edgeml-jetson-{name}:{uuid.uuid4().hex[:8]}" for name in ("ee-base", "ee"))
    builder = environment(
        "packaging", ["python ==3.12.12", "shellcheck"], ["ansible-builder==3.1.1", "galaxy-importer==0.4.44"]
    )
    definition = yaml.safe_load(DEFINITION.replace("your-base-image", base))
    definition["options"] = {"package_manager_path": "/usr/bin/apt-get", "skip_pip_install": True}
    definition["additional_build_steps"]["prepend_base"] = ["RUN apt-get update"]
    write_tree(folder, {"execution-environment.yml": yaml.safe_dump(definition)})
    run(
        BUILD / "venv/core-newest/bin/ansible-galaxy", "collection", "build", "--output-path", folder, PROJECT, input=""
    )
    try:
        _base_image(base, folder)
        options = " ".join(["--pull=never", "--layers=false", *LIMITS, TRUST])
        run(
            builder / "bin/ansible-builder",
            "build",
            "-v3",
            "--tag",
            built,
            f"--extra-build-cli-args={options}",
            cwd=folder,
        )
        yield built
    finally:
        podman("rmi", "--ignore", "--force", built, base)


@pytest.fixture
def job(tmp_path):
    """A job's folder, for a good board, one that is refused and one that is off."""
    with Board() as board:
        folder = tmp_path / "job"
        entry = json.dumps(pair_entry(folder / "project/wheels", "3.10")).replace(str(folder), "/runner")
        good = reach(board.start("orin"), jetson_pytorch_wheels=[json.loads(entry)], jetson_swap_size=0)
        good["ansible_ssh_private_key_file"] = "/runner/project/key"
        hosts = {"good": good, "refused": {**good, "jetson_swap_size": "much"}, "off": {**good, "ansible_port": 2}}
        write_tree(folder, {"project/job.yml": JOB, "inventory/hosts.json": json.dumps({"jetsons": {"hosts": hosts}})})
        shutil.copy(KEY, folder / "project/key")
        yield board, folder


def in_container(image):
    options = ["--pull=never", "--user=root", *LIMITS, TRUST]
    return {"playbook": "job.yml", "process_isolation": True, "container_image": image, "container_options": options}


def assert_results(board, events, artifacts):
    (stats,) = (event["event_data"] for event in events if event["event"] == "playbook_on_stats")
    boards = stats["artifact_data"]["jetson_boards"]
    statuses = {"good": "passed", "refused": "failed", "off": "unreachable"}
    assert {name: each["status"].replace("warning", "passed") for name, each in boards.items()} == statuses
    assert "jetson_swap_size is 'much'" in boards["refused"]["problems"][0]
    assert f"create the environment {VENV}" in boards["good"]["changes"]
    assert board.ssh("python -c 'import torch; print(torch.__version__)'").stdout.strip() == boards["good"]["torch"]
    report = json.loads(next(artifacts.rglob("jetson-reports/report.json")).read_text())
    assert {each["name"]: each["status"] for each in report["boards"]} == {
        name: each["status"] for name, each in boards.items()
    }


def test_site_runs_in_it(image, job):
    board, folder = job
    runner = ansible_runner.run(
        private_data_dir=str(folder), quiet=True, cancel_callback=lambda: False, **in_container(image)
    )
    assert_results(board, list(runner.events), folder / "artifacts")


def test_a_job_is_sent_to_another_site_and_its_results_come_back(image, job, tmp_path):
    (board, folder), events = job, []
    quiet = {"quiet": True, "cancel_callback": lambda: False}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as back:
        ansible_runner.run(streamer="transmit", _output=out, private_data_dir=str(folder), **in_container(image))
        shutil.rmtree(folder)
        out.seek(0)
        (tmp_path / "site").mkdir()
        ansible_runner.run(
            streamer="worker", _input=out, _output=back, private_data_dir=str(tmp_path / "site"), **quiet
        )
        shutil.rmtree(tmp_path / "site")
        back.seek(0)
        ansible_runner.run(
            streamer="process",
            _input=back,
            private_data_dir=str(tmp_path / "home"),
            event_handler=events.append,
            **quiet,
        )
    assert_results(board, events, tmp_path / "home")


def test_a_robot_pulls_its_own_setup(tmp_path):
    repository = tmp_path / "repository"
    variables = {"jetson_pytorch_wheels": [pair_entry(repository / "wheels", "3.10")], "jetson_swap_size": 0}
    variables |= {"jetson_verify_require_gpu": False, "jetson_verify_checks": ["import_torch"]}
    write_tree(repository, {"job.yml": JOB, "group_vars/all.yml": yaml.safe_dump(variables)})
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m first"):
        run("git", *command.split(), cwd=repository)
    shared = [f"--volume={folder}:{folder}:ro" for folder in (PROJECT, BUILD.resolve(), tmp_path)]
    start = f"export LC_ALL=C.UTF-8 PATH={BUILD.resolve()}/venv/dev/bin:$PATH REPOSITORY={repository} OWNER=jetson "
    start += f"ANSIBLE_COLLECTIONS_PATH={PROJECT}/collections; exec 2>&1; "
    with Board() as robot:
        robot.start("orin", *shared).root("apt-get update && apt-get install --yes --no-install-recommends git")
        assert "Changed on localhost" in robot.root(start + PULL).stdout
        assert robot.ssh("python -c 'import sys, torch; print(sys.prefix)'").stdout.strip() == VENV
        assert "Changed on" not in robot.root(start + PULL).stdout
