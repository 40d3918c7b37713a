"""The daemon and its settings."""

import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

from simulator.dockers import small_image, start_with_docker
from simulator.stand_ins.debs import build_deb
from simulator.stand_ins.system import RUNTIME_LOG
from simulator.stand_ins.vendor import offer
from tests.support.services import load, settings_of, step, verdicts

FILE = "/etc/docker/daemon.json"
ON = {"jetson_docker_enabled": True}


def test_the_runtime_is_merged_in_under_a_running_container(machine, tmp_path):
    load(start_with_docker(machine, "nano"), small_image(tmp_path))
    own = {"log-driver": "local", "labels": ["token=secret"], "runtimes": {"other": {"path": "runc"}}}
    machine.write({FILE: "\ufeff" + json.dumps(own) + "\r\n"})
    machine.root(f"chmod 600 {FILE}; docker run -d --name robot --entrypoint sleep small 999")
    started = machine.root("docker inspect -f '{{.State.Pid}}' robot").stdout
    assert verdicts(machine)["docker"][0] == "skipped"
    assert "default runtime is runc" in verdicts(machine, **ON)["docker"][1]

    board = step(machine, "docker", **ON)
    assert "secret" not in repr(board.diffs)
    runtimes = {**own["runtimes"], "nvidia": {"path": "nvidia-container-runtime"}}
    assert json.loads(machine.root(f"cat {FILE}").stdout) == {**own, "runtimes": runtimes, "default-runtime": "nvidia"}
    assert machine.root(f"stat -c %a {FILE}; docker inspect -f '{{{{.State.Pid}}}}' robot").stdout == f"600\n{started}"
    assert machine.ssh("docker run --rm --pull=never --entrypoint cat small /marker").stdout == "first"
    assert " create " in machine.root(f"cat {RUNTIME_LOG}").stdout
    assert verdicts(machine, **ON)["docker"][0] == "passed"

    machine.root("mv /usr/bin/nvidia-container-runtime /root")
    assert verdicts(machine, **ON)["docker"][0] == "failed"
    with pytest.raises(Refusal, match="--reinstall nvidia-container-toolkit"):
        step(machine, "docker", **ON)
    machine.root("mv /root/nvidia-container-runtime /usr/bin; systemctl stop docker")
    assert verdicts(machine, **ON)["docker"][0] == "failed"
    assert step(machine, "docker", check_mode=True, **ON).changes == ["start Docker"]
    assert machine.root("systemctl is-active docker", check=False).stdout == "inactive\n"


def test_a_file_that_is_damaged_or_that_docker_does_not_take_stays_as_it_was(machine):
    start_with_docker(machine).write({FILE: '{"log-driver": "local",\n}'})
    before = settings_of(machine)
    with pytest.raises(Refusal, match=r"daemon\.json is damaged: line \d"):
        step(machine, "docker", **ON)
    assert settings_of(machine) == before
    assert verdicts(machine)["docker"][0] == "warning"

    for text, words in (
        ('{"no-such-key": 1, "log-level": "info"}', "would not start with .*no-such-key"),
        ('{"mtu": "1400"}', "would not start with .*mtu"),
        ('{"data-root": "/ssd"}', "runs from /var/lib/docker, but .* next start is from /ssd"),
    ):
        machine.write({FILE: text})
        before = settings_of(machine)
        with pytest.raises(Refusal, match=words):
            step(machine, "docker", **ON)
        assert (settings_of(machine), verdicts(machine)["docker"][0]) == (before, "warning")

    odd = '{ "log-level": "info", "storage-driver" : "no-such-driver" }'
    machine.write(
        {FILE: odd, "/etc/systemd/system/docker.service.d/a.conf": "[Service]\nExecReload=\nExecReload=false\n"}
    )
    for stop, words in (("true", "did not take"), ("systemctl stop docker docker.socket", "did not start with")):
        machine.root(stop)
        with pytest.raises(Refusal, match=f"{words} the new .* so the old one is back"):
            step(machine, "docker", **ON)
        assert machine.root(f"cat {FILE}").stdout == odd

    machine.write({"/etc/default/docker": "DOCKER_OPTS=--add-runtime=nvidia=runc\n"})
    machine.root(f"rm {FILE}; systemctl reset-failed; systemctl restart docker")
    with pytest.raises(Refusal, match="started with --add-runtime"):
        step(machine, "docker", **ON)


@pytest.mark.parametrize(
    ("depends", "words"),
    [
        ("docker.io (>= 99)", "would change the version of docker.io"),
        ("nvidia-container", "would install nvidia-container,"),
    ],
)
def test_an_installed_docker_is_never_upgraded_or_replaced(machine, depends, words):
    def build(folder):
        build_deb(folder, "nvidia-container-toolkit", "99", depends=depends)
        build_deb(folder, "nvidia-container", "99")
        build_deb(folder, "docker.io", "99")

    offer(start_with_docker(machine), build)
    machine.root("dpkg --purge nvidia-container-toolkit; : > /etc/apt/sources.list")
    before = machine.root("dpkg-query -W").stdout
    with pytest.raises(Refusal, match=words):
        step(machine, "docker", **ON)
    assert machine.root("dpkg-query -W").stdout == before
