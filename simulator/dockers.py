"""Boards in which a real Docker daemon runs, and a real registry for them."""

import hashlib
import inspect
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from simulator import BUILD, podman, run, write_tree
from simulator.board import STATE, Board
from simulator.downloads.real_torch import torch_python
from simulator.images import LABEL, LIMITS, image
from simulator.models import MODELS
from simulator.stand_ins import system

DOCKER_ACCESS = (
    *("--cap-add", "SYS_ADMIN,NET_ADMIN,NET_RAW,MKNOD,SETFCAP", "--security-opt", "seccomp=unconfined"),
    *("--cgroupns=private", "--device-cgroup-rule", "c 5:1 rwm"),
)
# overlay2 does not work on the board's own root, which is an overlay itself.
ON_EXT4 = ("--volume", "/var/lib")
# What a kernel of its own would give it.
_PREPARE = """#!/bin/sh
mount --make-rshared /
grep ' cgroup2\\? ro' /proc/mounts | cut -d' ' -f2 | xargs -rn1 mount -o remount,bind,rw
"""
_UNIT = """[Unit]
DefaultDependencies=no
Before=sysinit.target
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/local/sbin/prepare-for-docker
"""


def prepare(board):
    board.write(
        {
            "/usr/local/sbin/prepare-for-docker": _PREPARE,
            "/etc/systemd/system/prepare-for-docker.service": _UNIT,
            "/etc/systemd/system/sysinit.target.wants/prepare-for-docker.service": Path(
                "../prepare-for-docker.service"
            ),
        }
    )
    board.root("/usr/local/sbin/prepare-for-docker")
    system.offer_runtime(board)
    return board


def _image_with(model, packages):
    """The model's image with these, and none of their services started yet."""
    recipe = repr([image(model), packages, _PREPARE, _UNIT, system.RUNTIME, inspect.getsource(system.offer_runtime)])
    tag = f"localhost/edgeml-jetson-{model}-more:{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if podman("image", "exists", tag, check=False).returncode:
        with Board() as board:
            prepare(board.start(model, *DOCKER_ACCESS)).write({"/usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101\n"})
            board.root(f"apt-get update -qq && apt-get install -y -qq --no-install-recommends {packages}")
            board.root("rm /usr/sbin/policy-rc.d; apt-get clean; rm -r /var/lib/apt/lists/*_*")
            podman("commit", board.container, tag)
    return tag


def image_with_docker(model):
    """Debian's Docker and the stand-in for NVIDIA's runtime, neither of them set up."""
    client = "docker-cli" if MODELS[model].debian == "trixie" else ""
    return _image_with(model, f"docker.io {client} libcap2-bin nvidia-container-toolkit")


def start_with_docker(board, model="orin", *options):
    board.start(model, *DOCKER_ACCESS, *ON_EXT4, *options, saved_image=image_with_docker(model))
    board.root("echo 'volume /var/lib ext4 nofail 0 0' >> /etc/fstab; systemctl start docker")
    return board


def _layer(root, target):
    repeatable = ("--sort=name", "--mtime=@0", "--pax-option=exthdr.name=%f,delete=atime,delete=ctime")
    run("tar", *repeatable, "--numeric-owner", "--xattrs", "--xattrs-include=*", "-cf", target, "-C", root, ".")
    return target


def _write_image(folder, layers, architecture="amd64", variables=("PATH=/bin:/usr/bin",)):
    """As 'docker save' would, into folder/image.tar. Its entry point must never run."""
    digests = [f"sha256:{hashlib.file_digest(layer.open('rb'), 'sha256').hexdigest()}" for layer in layers]
    settings = {"Env": list(variables), "Entrypoint": ["/bin/false"], "Healthcheck": {"Test": ["CMD", "true"]}}
    config = {"architecture": architecture, "os": "linux", "config": settings, "history": [{}] * len(layers)}
    manifest = [{"Config": "config.json", "RepoTags": [], "Layers": [layer.name for layer in layers]}]
    documents = {
        "config.json": {**config, "rootfs": {"type": "layers", "diff_ids": digests}},
        "manifest.json": manifest,
    }
    write_tree(folder, {name: json.dumps(document) for name, document in documents.items()})
    run("tar", "-cf", "image.tar", *documents, *(layer.name for layer in layers), cwd=folder)
    return f"docker-archive:{folder}/image.tar"


def small_image(folder, marker="first", architecture="amd64", files=None):
    """With a deleted file, a replaced folder, a hard link and a file capability. All such images share a layer."""
    lower = write_tree(folder / "lower", {"/deleted": "x", "/replaced/old": "x", "/one": "linked", "/data/.keep": ""})
    (lower / "bin").mkdir()
    for name in ("busybox", "capable"):
        shutil.copy("/bin/busybox", lower / "bin" / name)
    for name in ("sh", "cat", "ls", "sleep", "stat", "false", "true"):
        (lower / "bin" / name).symlink_to("busybox")
    (lower / "two").hardlink_to(lower / "one")
    os.setxattr(lower / "bin/capable", "security.capability", bytes.fromhex("0100000200200000" + "00" * 12))
    whiteouts = {"/.wh.deleted": "", "/replaced/.wh..wh..opq": "", "/replaced/new": "x"}
    upper = write_tree(folder / "upper", {**whiteouts, "/marker": marker, **(files or {})})
    return _write_image(
        folder, [_layer(lower, folder / "lower.tar"), _layer(upper, folder / "upper.tar")], architecture
    )


def torch_image():
    """Debian with a real torch, kept packed in build/."""
    folder, environment = BUILD / "images/torch", Path(torch_python()).parents[1].resolve()
    if not (folder / "manifest.json").exists():
        with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
            container = podman("create", image("orin"), "true").stdout.strip()
            podman("export", "--output", f"{scratch}/system.tar", container)
            podman("rm", container)
            unused = ("--exclude=include", "--exclude=*.a", "--exclude=share", "--exclude=libmkl_*avx512*")
            run("tar", *unused, "-cf", f"{scratch}/torch.tar", "-C", "/", str(environment).lstrip("/"))
            layers = [Path(scratch, name) for name in ("system.tar", "torch.tar")]
            source = _write_image(Path(scratch), layers, variables=[f"PATH={environment}/bin:/usr/bin"])
            folder.parent.mkdir(exist_ok=True)
            run("skopeo", "copy", "--dest-compress", "--dest-compress-level=1", source, f"dir:{folder}")
    return f"dir:{folder}"


class Registry(Board):
    """It also answers for Docker Hub and NVIDIA, so that no test asks a public registry."""

    def __init__(self, name=None, address=None, home=None):
        super().__init__(name)
        self.address, self.home = address, home or STATE / self.name / "home"

    def start(self):
        settings = {
            "version": 0.1,
            "storage": {"filesystem": {"rootdirectory": "/srv/images"}},
            "http": {"addr": ":80"},
        }
        folder = write_tree(STATE / self.name, {"settings.yml": json.dumps(settings)})
        podman(
            *("run", "--detach", "--name", self.container, "--label", LABEL, *LIMITS),
            *(("--ip", self.address) if self.address else ()),
            *("--volume", f"{folder}:/srv/own:ro"),
            *(_image_with("orin", "docker-registry"), "docker-registry", "serve", "/srv/own/settings.yml"),
        )
        self.address = self._network_setting("IPAddress")
        rows = (
            f'[[registry]]\nprefix = "{name}"\nlocation = "{self.address}:80/{name}"\ninsecure = true\n'
            for name in ("docker.io", "nvcr.io", "registry.invalid")
        )
        write_tree(self.home, {".config/containers/registries.conf": "".join(rows)})
        while "listening on" not in self._log():
            time.sleep(0.1)
        return self

    def _log(self):
        logs = podman("logs", self.container)
        return logs.stdout + logs.stderr

    def push(self, source, name, *options):
        """name is the image's whole public name. Returns its digest."""
        target = f"docker://{self.address}:80/{name}"
        run("skopeo", "copy", "--dest-tls-verify=false", "--digestfile", self.home / "digest", *options, source, target)
        return (self.home / "digest").read_text()

    def sent_blobs(self):
        """The digest of each that was downloaded, as often as it was."""
        lines = (line.split() for line in self._log().splitlines() if '"GET /v2/' in line and "/blobs/" in line)
        return [words[6].rpartition("/")[2] for words in lines]
