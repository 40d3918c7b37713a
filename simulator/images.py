"""Board images, cached by the hash of their recipe."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from simulator import BUILD, podman, run, write_tree
from simulator.models import MODELS
from simulator.stand_ins.debs import build_repository
from simulator.stand_ins.desktop import add_desktop_packages

LABEL = "edgeml.jetson.simulated"
BASE_PACKAGES = "systemd,systemd-sysv,dbus,openssh-server,sudo,ca-certificates,e2fsprogs"
SUDO_PASSWORD = "simulated"
# Left alone, podman asks for higher limits than some machines have.
LIMITS = ("--ulimit", "nofile=4096:4096", "--ulimit", "nproc=4096:4096")
HERE = Path(__file__).parent
PYTHONS = HERE / "downloads/pythons.py"
RECIPE = [*(HERE / name for name in ("images.py", "stand_ins/debs.py", "stand_ins/desktop.py", "models.py")), PYTHONS]
# A login over SSH prints a line, which breaks sftp and scp. Only a test's own look at a board asks for silence.
SILENCE = "LC_NO_GREETING"
GREETING = "Welcome to the robot"

FIRST_BOOT = f"""
echo 'deb [trusted=yes] file:/srv/vendor ./' > /etc/apt/sources.list.d/vendor.list
echo 'Acquire::Languages "none";' > /etc/apt/apt.conf.d/languages
sed -i '1i [ -z "$SSH_CONNECTION" ] || [ -n "${SILENCE}" ] || echo {GREETING}' /etc/skel/.bashrc
groupadd -f --system render
useradd --create-home --shell /bin/bash --groups sudo jetson
useradd --create-home --shell /bin/bash --groups sudo owner
useradd --create-home --shell /bin/bash robot
echo owner:{SUDO_PASSWORD} | chpasswd
echo 'jetson ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/jetson
ln -sf /dev/null /etc/systemd/system/apt-daily.timer
ln -sf /dev/null /etc/systemd/system/apt-daily-upgrade.timer
for package; do dpkg -i /srv/vendor/"$package"_*.deb; done
/usr/bin/python3 -m compileall -q /opt/python/lib/python3.*/encodings
"""


def _tag(name, *ingredients):
    return f"localhost/edgeml-jetson-{name}:{hashlib.sha256(repr(ingredients).encode()).hexdigest()[:12]}"


def _exists(tag):
    return podman("image", "exists", tag, check=False).returncode == 0


def _base_image(arch, debian):
    tag = _tag(f"base-{debian}-{arch}", BASE_PACKAGES)
    if not _exists(tag):
        with tempfile.TemporaryDirectory() as folder:
            tar = Path(folder, "root.tar")
            options = ("--variant=apt", "--skip=check/qemu", f"--arch={arch}", f"--include={BASE_PACKAGES}")
            run("mmdebstrap", *options, debian, tar)
            podman("import", "--arch", arch, "--change", f"LABEL={LABEL}=1", tar, tag)
    return tag


def _add_system_python(root, model):
    """Ubuntu ships Python without ensurepip and distutils; the Xavier also lacks venv, and the Nano has pip 9."""
    prefix = root / "opt/python"
    platform = {"amd64": "linux-64", "arm64": "linux-aarch64"}[model.arch]
    installer = (BUILD / "venv/tools/bin/python", PYTHONS)
    run(*installer, model.python, prefix, "--platform", platform, "--final-folder", "/opt/python")
    add_desktop_packages(prefix, model)
    library = prefix / f"lib/python{model.python}"
    shutil.rmtree(library / "ensurepip")
    (prefix / "withheld").mkdir()
    for module in {"3.6": ["distutils"], "3.8": ["distutils", "venv"]}.get(model.python, []):
        shutil.move(library / module, prefix / "withheld")
    if (prefix / "withheld/distutils").exists():  # Ubuntu keeps this much of it, and pandas needs no more.
        (library / "distutils").mkdir()
        for name in ("__init__.py", "version.py"):
            shutil.copy2(prefix / "withheld/distutils" / name, library / "distutils")
    if model.python == "3.6":
        uv = BUILD / "venv/tools/bin/uv"
        run(uv, "pip", "install", "--link-mode=copy", "--target", library / "site-packages", "pip==9.0.1")


def image(name):
    """The tag of a model's image, built first if need be."""
    model = MODELS[name]
    tag = _tag(name, [path.read_text() for path in RECIPE])
    if _exists(tag):
        return tag
    print(f"Building the simulated {name}", flush=True)
    base = _base_image(model.arch, model.debian)
    with tempfile.TemporaryDirectory() as folder:
        root = write_tree(folder, {"first-boot": "#!/bin/sh -e\n" + FIRST_BOOT + "rm /first-boot\n"})
        root.chmod(0o755)
        (root / "srv/vendor").mkdir(parents=True)
        build_repository(root / "srv/vendor", model)
        _add_system_python(root, model)
        packages = ("nvidia-l4t-core", "python3", *model.preinstalled)
        container = podman("create", *LIMITS, base, "/first-boot", *packages).stdout.strip()
        try:
            podman("cp", f"{root}/.", f"{container}:/")
            podman("start", "--attach", container)
            podman("commit", container, tag)
        finally:
            podman("rm", "--force", "--time=0", container)
    return tag
