"""jetson-doctor on a board."""

import json
import shlex
from pathlib import Path

import pytest

from simulator import PROJECT
from simulator.board import STATE
from simulator.downloads.real_torch import torch_python
from simulator.offline import cut_off
from simulator.origin import serve
from simulator.plays import VENV
from simulator.stand_ins.wheels import pair_entry, rehosted_entry
from tests.support.doctor import pasted_block, replay, verdicts, with_default
from tests.support.installed import SITE

pytest_plugins = ["tests.support.installed"]

QUICK = "--no-require-gpu --checks import_torch"
INSTALLED = "/usr/local/bin/jetson-doctor"
NO_CUDA = "echo 'AssertionError: Torch not compiled with CUDA enabled'"


def report_of(board, command=f"jetson-doctor {QUICK}", **options):
    done = board.ssh(f"{command} --json", check=False, **options)
    report = json.loads(done.stdout or json.dumps(done.stderr))
    assert done.returncode == (report["status"] == "failed")
    return report


def test_site_leaves_it_on_the_path_and_it_agrees_with_verify(owner):
    owner.site(packages=["rover_web==3", "rover_arm"]).succeeded()
    before = owner.board.snapshot()
    healthy = report_of(owner.board)
    assert verdicts(healthy["checks"]) == verdicts(owner.checks().values())
    assert (healthy["python"]["executable"], healthy["status"] == "failed") == (f"{VENV}/bin/python", False)
    assert owner.board.snapshot() ^ before <= {line for line in before if line.startswith("/tmp ")}

    # The board alone can tell that it no longer has what was listed. Its own Python is no help.
    owner.install("rover_web==1")
    owner.pip("uninstall --yes rover_arm")
    assert owner.run("verify.yml").status != 0
    owner.board.ssh("mkdir own && echo 'raise SystemExit(9)' > own/argparse.py")
    broken = verdicts(report_of(owner.board)["checks"])
    assert broken == verdicts(owner.checks().values())
    assert [broken[f"listed_{name}"][0] for name in ("rover-web", "rover-arm")] == ["failed", "failed"]
    assert "Jetson" in owner.board.ssh("PYTHONPATH=own jetson-doctor facts").stdout

    # Root does not run a Python that a user can write.
    owner.board.write({f"{SITE}/who.py": "import os; assert os.getuid()"})
    as_root = json.loads(owner.board.root(f"jetson-doctor {QUICK} --packages who --json", check=False).stdout)
    with_sudo = report_of(owner.board, f"sudo jetson-doctor {QUICK} --packages who")
    assert [(each["user"], each["packages"]["who"]["status"]) for each in (as_root, with_sudo)] == [
        ("jetson", "ok")
    ] * 2
    assert "with sudo" in owner.board.ssh("jetson-doctor --user jetson", user="robot", check=False).stderr


def test_a_damaged_one_is_replaced_the_users_own_stays_and_the_variable_removes_it(owner):
    def site(**variables):
        return owner.site("--tags=doctor", **variables).succeeded()

    whole = owner.board.root(f"sha256sum {INSTALLED}; truncate --size=-5000 {INSTALLED}").stdout
    assert site().changes == ["Install jetson-doctor"]
    assert owner.board.root(f"sha256sum {INSTALLED}").stdout == whole
    site(jetson_doctor_enabled=False)
    owner.board.root(
        f"test ! -e {INSTALLED} && echo mine > /home/jetson/doctor && ln -s /home/jetson/doctor {INSTALLED}"
    )
    outcome = site()
    assert (outcome.changes, f"{INSTALLED} is yours" in outcome.text) == ([], True)
    assert owner.board.root(f"cat {INSTALLED}").stdout == "mine\n"


def test_on_python_3_6_without_sudo_pip_or_a_network_and_what_it_shares(start, tmp_path):
    planted = {"user": "zelda", "name": "Fitzgerald", "host": "rover-seven", "serial": "1423025067891"}
    clone = [f"--volume={PROJECT / name}:/srv/clone/{name}:ro" for name in ("jetson-doctor", "plugins")]
    nano = start("nano", "--hostname", planted["host"], *clone)
    (STATE / nano.name / "firmware/devicetree/base/serial-number").write_text(f"{planted['serial']}\0")
    nano.root("usermod --login zelda --comment 'Zelda Fitzgerald' --home /home/zelda --move-home robot")
    telling = f"{' '.join(planted.values())} {nano.address} {nano.gateway()}"
    wheel = pair_entry(tmp_path, "3.6", "1.10.0", "10.2")["torch"]["path"]
    with open(wheel, "rb") as file:
        nano.write({"/srv/torch.whl": file.read()})
    own = "~/.local/lib/python3.6/site-packages"
    nano.ssh(f"python3 -m zipfile -e /srv/torch.whl {own}; echo 'raise OSError(\"{telling}\")' > {own}/arm.py", "zelda")
    nano.root("rm -r /opt/python/lib/python3.6/site-packages/pip")

    cut_off(nano)

    def offline(command):
        return nano.root(f"su --login zelda --command {shlex.quote(command)}", check=False)

    shown = offline(f"/srv/clone/jetson-doctor {QUICK}")
    assert shown.returncode == 0, shown
    assert "Jetson Nano 4GB, JetPack 4.6.6 (L4T 32.7.6)" in shown.stdout
    assert "ok      import_torch          1.10.0" in shown.stdout
    offline("/srv/clone/jetson-doctor pack packed")
    facts = json.loads(offline("./packed facts --json").stdout)
    assert "Wrote jetson-doctor.json" in offline(f"./packed share {QUICK} --packages arm").stdout

    text = nano.root("cat /home/zelda/jetson-doctor.json").stdout
    assert [word for word in telling.lower().split() if word in text.lower()] == []
    assert "OSError: USER HOST SERIAL ADDRESS ADDRESS" in text
    assert replay(text, tmp_path / "replayed") == json.loads(text)["facts"] == facts


@pytest.mark.slow
def test_the_printed_commands_check_the_hash_and_give_a_working_torch(start, tmp_path):
    orin = start("orin")
    # NVIDIA's toolkit and Ubuntu's python3-venv bring these, and their stand-ins do not.
    orin.write({"/etc/ld.so.conf.d/000_cuda.conf": "/usr/local/cuda/targets/aarch64-linux/lib\n"})
    ensurepip = Path(torch_python("1.13-cpu-3.10")).parents[1] / "lib/python3.10/ensurepip"
    files = (path for path in ensurepip.rglob("*") if path.suffix in (".py", ".whl"))
    orin.write(
        {f"/opt/python/lib/python3.10/ensurepip/{path.relative_to(ensurepip)}": path.read_bytes() for path in files}
    )
    with serve(tmp_path, orin.gateway()) as origin:
        orin.write({"/srv/doctor": with_default(rehosted_entry("2.5.0a0", tmp_path, origin.url))})
        failing = orin.ssh(f"/srv/doctor {QUICK}", check=False)
        assert failing.returncode == 1
        commands = pasted_block(orin.ssh(f"{NO_CUDA} | /srv/doctor explain").stdout)
        assert commands == pasted_block(failing.stdout)

        origin.faults.append("html")
        assert "FAILED" in orin.ssh(f"bash -c {shlex.quote(commands)}", check=False).stdout
        assert orin.ssh("~/jetson-torch/bin/python -c 'import torch'", check=False).returncode == 1
        orin.ssh(f"bash -c {shlex.quote(commands)}")
    report = report_of(orin, f". ~/jetson-torch/bin/activate && /srv/doctor {QUICK}")
    assert report["status"] != "failed", report["checks"]
    assert report["torch"]["version"].startswith("2.5.0a0")
