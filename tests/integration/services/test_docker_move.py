import contextlib
import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

from simulator.dockers import small_image, start_with_docker
from simulator.loops import DiskBoard
from tests.support.direct_board import CutOff
from tests.support.services import DATA, DRIVE, add_drive, load, settings_of, step, verdicts

ON = {"jetson_docker_enabled": True}
FILE = "/etc/docker/daemon.json"
LOOK = r"""
docker run --rm --pull=never --network none --entrypoint sh small -c 'ls / /replaced; stat -c "%h %u" /one /two'
find "$(docker info -f '{{.DockerRootDir}}')/" /var/lib/containerd/ -name capable -exec getcap {} + |
    grep -o cap_.* | sort -u
docker start --attach keeper; docker images -q
"""
WITH_VOLUME = "--network none -v maps:/data --entrypoint sh small -c"
KEEPER = f"docker run --name keeper {WITH_VOLUME} 'cat /data/map || echo here > /data/map'"
NO_NEW_ROOT = "[Service]\nExecStartPre=sh -c '! grep data-root /etc/docker/daemon.json'\n"


def furnish(machine, folder, model="orin", drive=1024):
    """Returns what must be the same after a move."""
    load(machine if hasattr(machine, "files") else start_with_docker(machine, model), small_image(folder))
    machine.root(KEEPER)
    add_drive(machine, drive)
    seen = machine.root(LOOK).stdout
    assert all(part in seen for part in ("/replaced:\nnew\n2 0\n2 0\n", "cap_net_raw", "here\n"))
    assert "deleted" not in seen
    return seen


def root_of(machine):
    return machine.root("docker info -f '{{.DockerRootDir}}'").stdout.strip()


def assert_moved(machine, seen, to=DATA):
    assert (root_of(machine), machine.root(LOOK).stdout) == (to, seen)
    assert machine.root("find /var/lib -name capable -o -name '*jetson-old' -o -name docker-move").stdout == ""


def test_everything_is_the_same_after_a_move_and_after_another(machine, tmp_path):
    seen = furnish(machine, tmp_path, "nano")
    machine.root("docker run -d --name robot --entrypoint sleep small 999")
    assert "would stop the running containers robot. Stop them" in step(machine, "docker", **ON).said[-1]
    with pytest.raises(Refusal, match="would stop the running containers robot"):
        step(machine, "docker", jetson_docker_data_dir=DATA, **ON)
    assert "its data is in /var/lib/docker" in verdicts(machine, jetson_docker_data_dir=DATA, **ON)["docker"][1]
    assert machine.root("docker ps -q; docker rm -f robot").stdout.count("\n") == 2

    assert step(machine, "docker", **ON).changes == [f"move Docker's data to {DATA}"]
    assert_moved(machine, seen)
    assert step(machine, "docker", **ON).changes == []

    add_drive(machine, mount="/mnt/second")
    other = "/mnt/second/my docker"
    step(machine, "docker", jetson_docker_data_dir=other, **ON)
    machine.root(f"umount {DRIVE}; sed -i /nvme/d /etc/fstab")
    assert_moved(machine, seen, other)
    assert step(machine, "docker", **ON).changes == []

    machine.root(
        "systemctl stop docker docker.socket; umount /mnt/second; sed -i /second/d /etc/fstab; systemctl daemon-reload"
    )
    assert machine.root("systemctl start docker", check=False).returncode
    with pytest.raises(Refusal, match="nothing is mounted at /mnt/second"):
        step(machine, "docker", **ON)
    assert machine.root("ls -A /mnt/second").stdout == ""


def test_what_stands_in_the_way_leaves_the_board_unchanged(machine, tmp_path):
    furnish(machine, tmp_path, drive=128)
    add_drive(machine, mount="/mnt/large")
    machine.root("cd /mnt/large; mkdir -p used/x; mkdir -m 777 open; mkdir /mnt/ram; mount -t tmpfs none /mnt/ram")
    before = settings_of(machine)
    for folder, words in (
        (None, f"Too little space on {DRIVE}: Docker's data needs 20"),
        ("/mnt/large/used", "is not empty"),
        ("/mnt/large/open/docker", "whoever can write to /mnt/large/open could become root"),
        ("/mnt/ram/docker", "has the filesystem tmpfs"),
        ("/var/lib/docker/inner", "lies in the other"),
    ):
        with pytest.raises(Refusal, match=words):
            step(machine, "docker", jetson_docker_data_dir=folder, **ON)
    assert settings_of(machine) == before

    for fault, cure, words in (
        (
            "mkdir -p containerd-store/a/b",
            "rm -r containerd-store",
            "containerd-store is not in use, and would be lost",
        ),
        ("mount --bind /mnt/large/used volumes/maps", "umount volumes/maps", "is mounted in it"),
        ("docker update --restart always keeper; systemctl stop docker", "true", "keeper start with Docker"),
    ):
        machine.root(f"cd /var/lib/docker; {fault}")
        with pytest.raises(Refusal, match=words):
            step(machine, "docker", jetson_docker_data_dir="/mnt/large/docker", **ON)
        machine.root(f"cd /var/lib/docker; {cure}")
    assert settings_of(machine) == before

    machine.write({FILE: json.dumps({"data-root": "/var/lib/mine"})})
    machine.root("systemctl restart docker")
    step(machine, "docker", jetson_data_dir="/mnt/large/jetson", **ON)
    assert root_of(machine) == "/var/lib/mine"


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"/usr/local/bin/cp": '#!/bin/sh\nexec /bin/cp "$@" --no-preserve=xattr\n'}, "differs in its attributes"),
        (
            {"/etc/systemd/system/docker.service.d/a.conf": NO_NEW_ROOT},
            "Docker does not start from /mnt",
        ),
    ],
    ids=["a poor copy", "a daemon that does not come back"],
)
def test_a_move_that_fails_is_taken_back(machine, tmp_path, fault, words):
    seen = furnish(machine, tmp_path)
    step(machine, "docker", jetson_docker_data_dir="/var/lib/docker", **ON)
    machine.write(fault)
    settings = f"cat {FILE} /etc/systemd/system/*.d/edgeml-jetson.conf; stat -c %F /var/lib/docker"
    before = machine.root(settings).stdout
    with pytest.raises(Refusal, match=f"(?s){words}.*Docker runs from there"):
        step(machine, "docker", **ON)
    assert (root_of(machine), machine.root(LOOK).stdout, machine.root(settings).stdout) == (
        "/var/lib/docker",
        seen,
        before,
    )
    assert machine.root(f"test -e {DATA}", check=False).returncode


def test_a_drive_that_is_mounted_elsewhere_is_followed(machine, tmp_path):
    seen = furnish(machine, tmp_path)
    step(machine, "docker", **ON)
    machine.root(
        f"systemctl stop docker docker.socket; umount {DRIVE}; mkdir /mnt/ssd;"
        f"sed -i s,{DRIVE},/mnt/ssd, /etc/fstab {FILE};"
        "mount /mnt/ssd; rm /etc/systemd/system/docker.service.d/*; systemctl daemon-reload; systemctl start docker"
    )
    status, reason = verdicts(machine, **ON)["docker"]
    assert (status, "starting afresh" in reason, "/var/lib/docker leads nowhere" in reason) == ("failed", True, True)
    step(machine, "docker", **ON)
    assert_moved(machine, seen, "/mnt/ssd/jetson/docker")

    machine.root("sed -i /ssd/d /etc/fstab")
    assert "fstab does not mount at boot" in step(machine, "docker", **ON).said[0]
    assert verdicts(machine, **ON)["docker"][0] == "warning"


def with_containerd_store(machine):
    start_with_docker(machine, "orin-debian13").write({FILE: '{"features": {"containerd-snapshotter": true}}'})
    machine.root("systemctl restart docker")


@pytest.mark.slow
def test_containerds_store_moves_too(machine, tmp_path):
    with_containerd_store(machine)
    seen = furnish(machine, tmp_path)
    assert "/var/lib/containerd/" in machine.root("find /var/lib -name capable").stdout
    step(machine, "docker", **ON)
    assert_moved(machine, seen)
    assert machine.root("head -1 /etc/containerd/config.toml").stdout == f'root = "{DATA}/containerd-store"\n'
    assert step(machine, "docker", **ON).changes == []

    step(machine, "docker", jetson_docker_data_dir=f"{DRIVE}/again", **ON)
    assert_moved(machine, seen, f"{DRIVE}/again")
    assert verdicts(machine, jetson_docker_data_dir=f"{DRIVE}/again", **ON)["docker"][0] == "passed"

    machine.write({FILE: '{"no-such-key": 1}'})
    with pytest.raises(Refusal, match="Docker would not start with"):
        step(machine, "docker", **ON)


@pytest.mark.parametrize(
    ("begin", "points"),
    [
        (start_with_docker, 2),
        pytest.param(start_with_docker, None, marks=pytest.mark.slow),
        pytest.param(with_containerd_store, 6, marks=pytest.mark.slow),
    ],
    ids=["twice", "everywhere", "containerd's store"],
)
def test_a_kill_loses_nothing_even_if_docker_is_used_before_the_next_run(tmp_path, begin, points):
    @contextlib.contextmanager
    def furnished(number):
        with DiskBoard() as machine:
            begin(machine)
            seen = furnish(machine, tmp_path / str(number))
            step(machine, "docker", jetson_docker_data_dir="/var/lib/docker", **ON)
            yield machine, seen

    with furnished(0) as (machine, _):
        count = step(machine, "docker", **ON).things_done
    for point in [count * part // (points + 1) for part in range(1, points + 1)] if points else range(1, count + 1):
        with furnished(point) as (machine, seen):
            with pytest.raises(CutOff):
                step(machine, "docker", cut_at=point, **ON)
            # As at a boot: either Docker cannot start, or it has everything, and what it is given is kept.
            machine.root("systemctl daemon-reload; systemctl reset-failed")
            has_started = machine.root("systemctl start docker", check=False).returncode == 0
            if has_started:
                assert machine.root(LOOK).stdout == seen, point
                machine.root(f"docker run --rm {WITH_VOLUME} 'echo more >> /data/map'")
            step(machine, "docker", **ON)
            assert_moved(machine, seen.replace("here\n", "here\nmore\n") if has_started else seen)
