"""A simulated Orin in a virtual machine, for what a container lacks: NVMe devices, a kernel of its own and reboots."""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import signal
import tempfile
import time
from pathlib import Path

import yaml

from simulator import BUILD, PROJECT, podman, run, write_tree
from simulator.board import STATE, TRUST_STORE, Remote, public_key, write_firmware
from simulator.images import LABEL, LIMITS, image
from simulator.models import MODELS
from simulator.stand_ins.system import RUNTIME, power_files
from simulator.stand_ins.wheels import pair_entry

FOLDER = STATE / "machine"
HOST = yaml.safe_load((PROJECT / "molecule/storage/inventory/hosts.yml").read_text())["jetsons"]["hosts"]["orin"]
ROOT_PARTUUID = "6a0e7d52-0c1f-4d7b-9a55-3f1e2b8c4d01"
ROOT_MIB = 5120
# Under emulation, the CPU mitigations make every system call several times slower.
COMMAND_LINE = f"root=PARTUUID={ROOT_PARTUUID} rw rootwait console=ttyS0 quiet mitigations=off apparmor=0"
# As on an Orin that was flashed to its NVMe drive, shortened. Only APP is ever mounted.
LAYOUT = f"""label: gpt
start=2048,size={ROOT_MIB}MiB,name=APP,uuid={ROOT_PARTUUID}
size=32MiB,name=A_kernel
size=32MiB,name=esp
size=64MiB,name=UDA
"""
# The kernel's package is only unpacked. It has NVMe and ext4 built in, so it needs no initramfs.
INSTALL = """
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends udev kmod lvm2 mdadm docker.io
systemctl disable docker.service docker.socket containerd.service
cd /tmp && apt-get download $(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: //p')
dpkg-deb -x linux-image-*.deb kernel && mv kernel/boot/vmlinuz-* /vmlinuz && mv kernel/lib/modules /usr/lib/
depmod $(ls /lib/modules) && rm -rf /tmp/* /var/lib/apt/lists/*_* /var/cache/apt/archives/*.deb
: > /etc/apt/sources.list
systemctl enable systemd-networkd && systemctl mask systemd-networkd-wait-online e2scrub_reap
/usr/bin/python3 -m compileall -q /opt/python/lib/python3.10 || true
"""
# A stand-in for NVIDIA's unit of the same name: a plain file in /etc, with no stop action.
ZRAM = """[Service]
Type=oneshot
ExecStart=/bin/sh -c 'modprobe zram && echo 256M > /sys/block/zram0/disksize && mkswap /dev/zram0 && swapon -p 5 /dev/zram0'
[Install]
WantedBy=multi-user.target
"""  # noqa: E501
FILES = {
    **power_files(),
    "/usr/bin/nvidia-container-runtime": RUNTIME,
    "/etc/fstab": "/dev/root / ext4 defaults 0 1\n/srv/firmware /sys/firmware none bind 0 0\n",
    "/etc/systemd/network/wired.network": "[Match]\nName=e*\n[Network]\nAddress=10.0.2.15/24\nGateway=10.0.2.2\n",
    "/etc/systemd/system/nvzramconfig.service": ZRAM,
    "/etc/systemd/system/multi-user.target.wants/nvzramconfig.service": Path("../nvzramconfig.service"),
    "/etc/pip.conf": f"[global]\ncert = {TRUST_STORE}\n",
    "/etc/resolv.conf": "nameserver 10.0.2.3\n",
    "/etc/hostname": "localhost\n",
}


def _build(folder):
    name = f"edgeml-jetson-machine-{os.getpid()}"
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        root, archive, disk = Path(scratch, "root"), Path(scratch, "root.tar"), Path(scratch, "system.disk")
        try:
            trust = ("--volume", f"{TRUST_STORE}:{TRUST_STORE}:ro")
            podman("run", "--name", name, "--label", LABEL, *LIMITS, *trust, image("orin"), "sh", "-ec", INSTALL)
            podman("export", "--output", archive, name)
        finally:
            podman("rm", "--force", "--ignore", "--time=0", name)
        root.mkdir()
        run("tar", "--numeric-owner", "-xf", archive, "-C", root)
        (root / "run/.containerenv").unlink(missing_ok=True)
        write_firmware(root / "srv/firmware", MODELS["orin"].model, MODELS["orin"].compatible)
        shared = {name: Path(name).read_bytes() for name in (TRUST_STORE, "/etc/hosts")}
        write_tree(root, {**FILES, **shared, "/home/jetson/.ssh/authorized_keys": public_key()})
        run("truncate", "--size", f"{ROOT_MIB + 256}M", disk)
        run("sfdisk", disk, input=LAYOUT)
        run("mkfs.ext4", "-q", "-E", f"offset={1 << 20}", "-d", root, disk, f"{ROOT_MIB}M")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(root / "vmlinuz", folder)
        shutil.move(disk, folder)


def _image():
    recipe = repr([image("orin"), INSTALL, FILES, LAYOUT, public_key()])
    folder = BUILD / "machine" / hashlib.sha256(recipe.encode()).hexdigest()[:12]
    if not (folder / "system.disk").exists():
        _build(folder)
    return folder


class Machine(Remote):
    """Its state is in files, so that Molecule's steps and the tests can each pick it up."""

    address, port = HOST["ansible_host"], HOST["ansible_port"]

    def disk(self, serial, gibibytes=8):
        file = FOLDER / f"{serial}.disk"
        if not file.exists():
            run("truncate", "--size", f"{gibibytes}G", file)
        return file

    def link(self, serial):
        return f"/dev/disk/by-id/nvme-QEMU_NVMe_Ctrl_{serial}"

    def _process(self):
        file = FOLDER / "pid"
        number = file.read_text().strip() if file.exists() else "none"
        command = Path(f"/proc/{number}/cmdline")
        return int(number) if command.exists() and b"machine/pid" in command.read_bytes() else None

    def _await_exit(self):
        deadline = time.monotonic() + 300
        while self._process():
            assert time.monotonic() < deadline, f"The machine does not stop; see {FOLDER}/console"
            time.sleep(0.2)

    def boot(self, *serials):
        """Shut down cleanly if it runs, and start with these drives beside the system's."""
        if self._process():
            self.ssh("sudo systemctl poweroff", check=False)
            self._await_exit()
        drives = []
        for serial in ("system", *serials):
            drives += ["-drive", f"file={self.disk(serial)},format=raw,if=none,id={serial},discard=unmap"]
            drives += ["-device", f"nvme,drive={serial},serial={serial}"]
        run(
            *("qemu-system-x86_64", "-machine", "q35", "-cpu", "Nehalem", "-m", 1024, "-nodefaults"),
            # A clock that counts instructions, as on a 1 GHz board, so that a busy host does not time a drive out.
            *("-accel", "tcg", *(("-icount", "shift=0") if serials else ())),
            *("-kernel", FOLDER / "vmlinuz", "-append", COMMAND_LINE),
            *("-nic", f"user,model=virtio-net-pci,hostfwd=tcp:{self.address}:{self.port}-:22", *drives),
            *("-display", "none", "-serial", f"file:{FOLDER}/console", "-daemonize", "-pidfile", FOLDER / "pid"),
        )
        self.wait_for_ssh(600)
        self.ssh("systemctl is-system-running --wait", check=False)

    def root(self, script, **options):
        return self.ssh(f"sudo sh -ec {shlex.quote(script)}", **options)

    def up(self):
        self.down()
        FOLDER.mkdir(parents=True)
        for file in _image().iterdir():
            run("cp", "--sparse=always", file, FOLDER)
        (FOLDER / "wheels.json").write_text(json.dumps([pair_entry(FOLDER, "3.10")]))
        self.boot()

    def add_drive(self):
        self.boot("DATA1")

    def down(self):
        if number := self._process():
            os.kill(number, signal.SIGKILL)
            self._await_exit()
        shutil.rmtree(FOLDER, ignore_errors=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("up", "add_drive", "down"))
    getattr(Machine(), parser.parse_args().command)()
