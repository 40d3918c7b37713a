"""Loop devices for a simulated board. They and their swap belong to this machine's kernel, so they are always freed."""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import tempfile
import threading
from pathlib import Path

from simulator import BUILD, PROJECT, podman, run
from simulator.board import Board

MIB = 1 << 20
STOCK_FSTAB = "# <file system> <mount point>\n/dev/root\t/\text4\tdefaults\t0 1\n"
# The board may open block devices of these two kinds, but has no node for any that the test did not make.
DISK_ACCESS = (
    *("--cap-add", "SYS_ADMIN", "--security-opt", "seccomp=unconfined"),
    *("--device-cgroup-rule", "b 7:* rw", "--device-cgroup-rule", "b 259:* rw"),
)


def _is_in_use(path):
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_EXCL))
    except OSError:
        return True
    return False


def _free_swap_on(device):
    """The board that switched it on may be gone, so its files are reached through a mount of our own."""
    run("swapoff", device, check=False)
    with tempfile.TemporaryDirectory() as folder:
        if _is_in_use(device) and run("mount", device, folder, check=False).returncode == 0:
            try:
                for file in Path(folder).rglob("*swap*"):
                    run("swapoff", file, check=False)
            finally:
                run("umount", folder)


class Loop:
    def __init__(self, mebibytes, sector=512):
        descriptor, name = tempfile.mkstemp(dir=BUILD, suffix=".disk")
        os.ftruncate(descriptor, mebibytes * MIB)
        os.close(descriptor)
        self.file = Path(name)
        self.path = run("losetup", "--find", "--show", "--partscan", "--sector-size", sector, name).stdout.strip()
        self.sysfs = Path("/sys/block", Path(self.path).name)

    def part(self, number):
        return f"{self.path}p{number}"

    def partition(self, *lines, label="gpt"):
        run("sfdisk", "--no-reread", "--no-tell-kernel", self.path, input="\n".join([f"label: {label}", *lines]))
        run("partx", "--update", self.path, check=bool(lines))
        return self

    def write(self, offset, data):
        with open(self.path, "r+b") as device:
            device.seek(offset)
            device.write(data)
            os.fsync(device.fileno())

    def table(self):
        return json.loads(run("sfdisk", "--json", self.path).stdout)["partitiontable"]["partitions"]

    def hash(self):
        with open(self.file, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def nodes(self):
        return [self.sysfs, *sorted(self.sysfs.glob("loop*p*"))]

    def release(self):
        for node in reversed(self.nodes()):
            if _is_in_use(f"/dev/{node.name}"):
                _free_swap_on(f"/dev/{node.name}")
        run("blockdev", "--setrw", self.path)  # The flag would outlast the attachment.
        run("losetup", "--detach", self.path)
        self.file.unlink()


class DiskBoard(Board):
    """A board with loop devices. A thread stands in for udev, which makes no nodes in a container."""

    def start(self, model, *options, saved_image=None):
        self.loops, self._lock, self._stop = [], threading.RLock(), threading.Event()
        # Docker makes nodes for its containers and its deleted files.
        no_nodes = () if "MKNOD" in " ".join(map(str, options)) else ("--cap-drop", "MKNOD")
        super().start(model, *DISK_ACCESS, *no_nodes, *options, saved_image=saved_image)
        self.files = Path(
            "/proc", podman("inspect", "--format", "{{.State.Pid}}", self.container).stdout.strip(), "root"
        )
        if not (self.files / "srv/modules").exists():
            self._copy_modules()
        self.fstab = self.files / "etc/fstab"
        self.fstab.write_text(STOCK_FSTAB)
        self._udev = threading.Thread(target=self._keep_nodes, daemon=True)
        self._udev.start()
        return self

    def _copy_modules(self):
        ansible = next(BUILD.glob("venv/core-2.16/lib/*/site-packages/ansible"))
        for source, target in (
            (ansible / "module_utils", "ansible/module_utils"),
            (PROJECT / "plugins", "ansible_collections/edgeml/jetson/plugins"),
        ):
            shutil.copytree(source, self.files / "srv/modules" / target, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(Path(__file__).with_name("run_module.py"), self.files / "srv/modules")

    def _keep_nodes(self):
        while not self._stop.wait(0.02):
            self.update_nodes()

    def update_nodes(self):
        with self._lock, contextlib.suppress(OSError):  # A partition can go while it is being read.
            wanted = {
                node.name: os.makedev(*map(int, (node / "dev").read_text().split(":")))
                for loop in self.loops
                for node in loop.nodes()
            }
            for node in self.files.glob("dev/loop*"):
                if wanted.pop(node.name, None) != node.stat().st_rdev:
                    node.unlink()
            for name, number in wanted.items():
                os.mknod(self.files / "dev" / name, stat.S_IFBLK | 0o600, number)

    def add_disk(self, mebibytes=64, serial=None, **options):
        with self._lock:
            loop = Loop(mebibytes, **options)
            self.loops.append(loop)
        record = self.files / f"run/udev/data/b{(loop.sysfs / 'dev').read_text().strip()}"
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(f"E:ID_SERIAL_SHORT={serial}\n" if serial else "")
        return loop

    def root(self, script, **options):
        self.update_nodes()
        return super().root(script, **options)

    def module(self, name, cut_at=0, check_mode=False, **arguments):
        """The module's result, under the board's own Python and the C locale. None if it was cut off."""
        self.update_nodes()
        arguments.update(_ansible_check_mode=check_mode, _ansible_diff=True)
        command = ("env", "LC_ALL=C", "python3", "/srv/modules/run_module.py", name, cut_at)
        given = json.dumps({"ANSIBLE_MODULE_ARGS": arguments})
        done = podman("exec", "--interactive", self.container, *command, input=given, check=False)
        assert done.stdout.strip() or done.returncode == 137, done.stderr
        return json.loads(done.stdout) if done.stdout.strip() else None

    def active_swap(self):
        """Sizes in MiB. The list is the whole kernel's, so only this board's mounts count."""
        rows = [line.split() for line in self.root("cat /proc/swaps").stdout.splitlines()[1:]]
        return {row[0]: round(int(row[2]) / 1024) for row in rows if row[0].startswith("/mnt/")}

    def _release_disks(self):
        with self._lock, contextlib.ExitStack() as releases:
            while self.loops:
                releases.callback(self.loops.pop().release)

    def reset(self):
        try:
            self.root(
                "find /mnt -type f -name '*swap*' -exec swapoff {} ';'; "
                "tac /proc/mounts | cut -d' ' -f2 | grep -E '^/(mnt|boot|media|proc/cmdline)' | "
                'while read -r place; do umount "$(printf %b "$(echo "$place" | sed s/\\\\\\\\/\\&0/g)")"; done; '
                "rm -rf /mnt/* /etc/crypttab /etc/systemd/system/*.swap.d"
            )
            self.fstab.write_text(STOCK_FSTAB)
        finally:
            self._release_disks()

    def remove(self):
        self._stop.set()
        try:
            # A volume's swap file cannot be reached once the container is gone.
            super().root("find /var/lib -maxdepth 4 -type f -name '*swap*' -exec swapoff {} ';'", check=False)
            super().remove()
        finally:
            self._release_disks()
