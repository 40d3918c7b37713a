"""The manual's two recipes, word for word."""

import json
import re
import shutil
import uuid
import zipfile

import pytest
import yaml

from simulator import BUILD, PROJECT, podman, run, write_tree
from simulator.board import TRUST_STORE, Board
from simulator.images import LABEL, LIMITS
from simulator.plays import VENV
from simulator.stand_ins.wheels import pair_entry
from tests.support.installed import offer

RECIPES = re.findall(r"```(?:dockerfile|sh)\n(.*?)```", (PROJECT / "docs/images.md").read_text(), re.DOTALL)
CHECKS = {"jetson_verify_checks": ["import_torch"]}  # The stand-in torch does not compute.
TRUST = ("--volume", f"{TRUST_STORE}:{TRUST_STORE}:ro")
OF_A_BOARD = {"jetson_swap_size": "16M", "jetson_docker_enabled": True, "jetson_power_mode": "max"}


@pytest.fixture
def tag():
    """Makes names for images, which are removed afterwards."""
    names = []
    yield lambda: names.append(f"localhost/edgeml-jetson-image:{uuid.uuid4().hex[:8]}") or names[-1]
    podman("rmi", "--ignore", "--force", *reversed(names))


def base_image(name, folder, is_for_tools):
    """An Orin's root filesystem, which tells nothing of its chip."""
    with Board() as board:
        board.start("orin")
        if is_for_tools:  # Ubuntu's python3-venv brings this, and its stand-in does not.
            podman(
                "cp",
                next(BUILD.glob("python/3.12/lib/python3.12/ensurepip")),
                f"{board.container}:/opt/python/lib/python3.10",
            )
        else:
            offer(board, folder / "index")
        podman("commit", board.container, name)
    return name


def test_a_container_build_leaves_one_torch_and_no_ansible(tag, tmp_path):
    context = tmp_path / "checkout"
    for name in ("collections", "playbooks", "plugins", "roles", "meta"):
        shutil.copytree(PROJECT / name, context / name, symlinks=True)
    for name in ("site.yml", "galaxy.yml"):
        shutil.copy(PROJECT / name, context)
    entry = json.dumps(pair_entry(context / "wheels", "3.10")).replace(str(context), "/src")
    variables = {"jetson_pytorch_wheels": [json.loads(entry)], **CHECKS, **OF_A_BOARD}
    write_tree(context, {"Containerfile": RECIPES[0], "group_vars/all.yml": yaml.safe_dump(variables)})
    base, built = base_image(tag(), tmp_path, is_for_tools=True), tag()

    options = ("--pull=never", "--layers=false", "--label", LABEL, *LIMITS, *TRUST, "--build-arg", f"BASE={base}")
    said = podman("build", *options, "--tag", built, context)

    assert "these roles are left for a run on the board: swap, docker, power" in " ".join(said.stdout.split())
    look = "python -c 'import torch; print(torch.__file__)'; grep ARCH /etc/jetson/cuda.env; ls /ansible /root/.cache; "
    look += "find / -xdev -name 'torch*.whl' -o -name swapfile -o -path '*/v1/files' -o -name point.json"
    found = podman("run", "--rm", *LIMITS, built, "sh", "-c", look, check=False).stdout
    assert found.split() == [f"{VENV}/lib/python3.10/site-packages/torch/__init__.py", "TORCH_CUDA_ARCH_LIST=8.7"]


def test_a_chroot_on_another_jetson_takes_nothing_from_it_and_does_nothing_to_it(tag, tmp_path):
    run(BUILD / "venv/tools/bin/pip", "download", "--no-deps", "--dest", tmp_path, "ansible==12.0.0")
    with zipfile.ZipFile(next(tmp_path.glob("ansible-*.whl"))) as wheel:
        wheel.extract("ansible_collections/community/general/plugins/connection/chroot.py", tmp_path / "collections")
    variables = {"jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10")], **CHECKS, **OF_A_BOARD}
    project = write_tree(tmp_path / "project", {"group_vars/all.yml": yaml.safe_dump(variables)})
    write_tree(project, {"site.yml": "- import_playbook: edgeml.jetson.site"})
    shared = [f"--volume={folder}:{folder}:ro" for folder in (PROJECT, BUILD.resolve(), tmp_path)]
    image = f"--mount=type=image,source={base_image(tag(), tmp_path, is_for_tools=False)},destination=/rootfs,rw=true"
    start = (
        f"cd {project}; export LC_ALL=C.UTF-8 PATH={BUILD.resolve()}/venv/dev/bin:$PATH ROOTFS=/rootfs OWNER=jetson "
        f"ANSIBLE_COLLECTIONS_PATH={PROJECT}/collections:{tmp_path}/collections; exec 2>&1; "
        f"cp /etc/resolv.conf /etc/hosts /rootfs/etc; cp {TRUST_STORE} /rootfs{TRUST_STORE}\n"
    )
    with Board() as host:
        host.start("xavier", "--cap-add=SYS_ADMIN,SYS_CHROOT", image, *shared)
        before = host.root("grep rootfs /proc/swaps; cat /etc/fstab; ls /etc /opt").stdout

        unnamed = host.root(start + RECIPES[2].replace("-e jetson_soc=orin", "--check")).stdout
        assert "Without jetson_soc, this image's chip is not known" in " ".join(unnamed.split())
        said = " ".join(host.root(f"set -e; {start}{RECIPES[2]}").stdout.split())

        assert re.search(r"/rootfs - 6\.2 2\.\S+ \S+ skipped ok, with warnings", said), said
        assert host.root("grep ARCH /rootfs/etc/jetson/cuda.env").stdout == "TORCH_CUDA_ARCH_LIST=8.7\n"
        assert (
            host.root(
                f"chroot /rootfs stat -Lc %U {VENV}; find /rootfs -xdev -name 'torch*.whl' -o -name swapfile"
            ).stdout
            == "jetson\n"
        )
        assert host.root("grep rootfs /proc/swaps; cat /etc/fstab; ls /etc /opt").stdout == before
