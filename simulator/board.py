"""One running simulated board."""

import fcntl
import shutil
import subprocess
import tempfile
import time
import uuid

from simulator import BUILD, podman, run, write_tree
from simulator.images import LABEL, LIMITS, SILENCE, image
from simulator.models import MODELS

STATE = BUILD / "boards"
KEY = STATE / "id_ed25519"
ANY_HOST_KEY = ("-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-oLogLevel=ERROR")
# For a test's own commands. Ansible logs in without the last, and is greeted.
SSH_OPTIONS = (*ANY_HOST_KEY, f"-oSetEnv={SILENCE}=1")
TRUST_STORE = "/etc/ssl/certs/ca-certificates.crt"

# Everything but what a login, sudo or Ansible itself leaves behind.
SNAPSHOT = r"""
find / \( -path /proc -o -path /sys -o -path /dev -o -path /run -o -path /var/log -o -path /var/lib/systemd \
  -o -path /var/lib/sudo -o -name .ansible -o -name __pycache__ -o -name .sudo_as_admin_successful \) -prune \
  -o -type d -printf '%p %m %u\n' -o -printf '%p %m %u %s %T@ %l\n'
"""


def public_key():
    STATE.mkdir(parents=True, exist_ok=True)
    with open(STATE / "key.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not KEY.exists():
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", KEY)
    return KEY.with_suffix(".pub").read_text()


def login(user="jetson"):
    """The inventory variables that reach any simulated board."""
    return {
        "ansible_user": user,
        "ansible_ssh_private_key_file": str(KEY),
        "ansible_ssh_common_args": " ".join(ANY_HOST_KEY),
    }


def write_firmware(folder, model_name, compatible):
    write_tree(folder / "devicetree/base", {"model": model_name + "\0", "compatible": "\0".join(compatible) + "\0"})


class Remote:
    """Whatever answers at an address and a port."""

    port = 22

    def ssh(self, command, user="jetson", stdin=subprocess.DEVNULL, **options):
        target = ("-i", KEY, "-p", self.port, f"{user}@{self.address}")
        return run("ssh", "-oBatchMode=yes", *SSH_OPTIONS, *target, command, stdin=stdin, **options)

    def wait_for_ssh(self, seconds=180):
        deadline = time.monotonic() + seconds
        while (attempt := self.ssh("true", check=False)).returncode:
            if time.monotonic() > deadline:
                raise RuntimeError(f"{self.address} does not answer: {attempt.stderr}")
            time.sleep(0.2)


class Board(Remote):
    def __init__(self, name=None):
        self.name = name or uuid.uuid4().hex[:8]
        self.container = f"edgeml-jetson-{self.name}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.remove()

    def start(self, model, *options, device_tree=None, saved_image=None):
        write_firmware(
            STATE / self.name / "firmware", *(device_tree or (MODELS[model].model, MODELS[model].compatible))
        )
        podman(
            *("run", "--detach", "--name", self.container, "--label", LABEL, "--systemd=always", *LIMITS),
            *("--security-opt", "unmask=/sys/firmware", "--volume", f"{STATE / self.name}/firmware:/sys/firmware:ro"),
            *("--volume", f"{TRUST_STORE}:{TRUST_STORE}:ro", "--cap-add", "AUDIT_WRITE", *options),
            *(saved_image or image(model), "/sbin/init"),
        )
        keys = {f"/home/{user}/.ssh/authorized_keys": public_key() for user in ("jetson", "owner", "robot")}
        # Boards trust what this machine trusts, so that they work behind its proxy or mirror.
        self.write({**keys, "/etc/pip.conf": f"[global]\ncert = {TRUST_STORE}\n"})
        return self._find()

    def _network_setting(self, name):
        return podman("inspect", "--format", "{{.NetworkSettings." + name + "}}", self.container).stdout.strip()

    def gateway(self):
        """Where the board reaches a server that a test runs."""
        return self._network_setting("Gateway")

    def _find(self):
        self.address = self._network_setting("IPAddress")
        self.wait_for_ssh()
        return self

    def cut_power(self):
        """It comes back at once, perhaps at another address."""
        podman("restart", "--time=0", self.container)
        return self._find()

    def remove(self):
        podman("rm", "--force", "--volumes", "--ignore", "--time=0", self.container)
        shutil.rmtree(STATE / self.name, ignore_errors=True)

    def root(self, script, **options):
        return podman("exec", self.container, "sh", "-c", script, **options)

    def write(self, files):
        """Add files, leaving the owners and modes of existing folders alone."""
        with tempfile.TemporaryDirectory() as folder:
            run("tar", "-cf", "files.tar", *(f".{name}" for name in files), cwd=write_tree(folder, files))
            with open(f"{folder}/files.tar") as archive:
                podman("exec", "--interactive", self.container, "tar", "-xC/", stdin=archive)

    def snapshot(self):
        return set(self.root(SNAPSHOT).stdout.splitlines())
