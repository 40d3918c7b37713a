"""Source builds through site.yml, with the real nvcc and small projects of our own."""

import json
import re
import time
from contextlib import ExitStack

import pytest

from simulator import run
from simulator.board import Board
from simulator.builders import compiles, start_builder
from simulator.plays import VENV, play, reach
from simulator.stand_ins.debs import build_deb
from simulator.stand_ins.sample_projects import magma_project, torch_project
from simulator.stand_ins.sample_wheels import GATE, sample_source, vision_from_source
from simulator.stand_ins.wheels import make_wheel, pair_entry, shipped_entry, torch_wheel

BUILDS = "/var/lib/jetson/builds"
WAIT = "touch /var/tmp/waiting; while [ -e /var/tmp/gate ]; do sleep 0.2; done\n"
# cc1plus needs about 400 MB for it, for some seconds.
HUNGRY_TABLE = "#define R0 1\n" + "".join(f"#define R{n + 1} R{n},R{n}\n" for n in range(20)) + "int table[] = {R20};\n"


@pytest.fixture
def builder():
    with ExitStack() as boards:
        yield lambda *arguments: start_builder(boards.enter_context(Board()), *arguments)


@pytest.fixture
def store(tmp_path):
    return {"jetson_cache_dir": str(tmp_path / "store")}


def evaluate(board, expression):
    program = f"import json, torch, {expression.split('.')[0]}; print(json.dumps({expression}))"
    return json.loads(board.ssh(f"{VENV}/bin/python -c '{program}'").stdout)


def is_waiting(board):
    return board.root("test -e /var/tmp/waiting", check=False).returncode == 0


def files_of(board):
    return board.root(f"find {VENV}/ -type f -not -name '*.pyc' -printf '%p %s %T@\\n' | sort").stdout


@pytest.mark.slow
def test_a_nano_builds_torchvision_through_a_killed_controller_and_a_reboot(builder, tmp_path, store):
    board, entry = builder("nano"), shipped_entry("1.10.0")
    name = entry["torch"]["filename"].replace("aarch64", "x86_64")
    entry["torch"] = {"path": str(torch_wheel(tmp_path, name, "10.2", ["libcudart.so.10.2"]))}
    variables = vision_from_source({**entry, "apt": []}, tmp_path / "vision", entry["torchvision"]["tag"][1:])
    hosts = {"nano": reach(board, **variables, **store)}
    board.write({GATE: WAIT, "/usr/bin/ffmpeg": "#!/bin/sh\n"})

    def site_until(moment):
        return play("site.yml", hosts, core="core-2.16", cancel_callback=moment)

    planned = play("plan.yml", hosts, core="core-2.16").succeeded().text
    assert f"torchvision v0.11.1 will be compiled on nano, in {BUILDS}/torchvision-" in planned

    killed = site_until(lambda: is_waiting(board))
    assert killed.status != 0
    assert "Compiling torchvision v0.11.1" in killed.text, killed.output
    board.root(
        "systemctl kill --signal=KILL ssh user.slice; systemctl restart ssh", check=False
    )  # Every login's processes.
    board.wait_for_ssh()
    assert "torchvision v0.11.1 is being compiled on nano" in play("plan.yml", hosts, core="core-2.16").text

    board.cut_power().root("rm /var/tmp/waiting")
    hosts["nano"]["ansible_host"] = board.address
    resumed = site_until(lambda: is_waiting(board))
    assert "Resuming the build of torchvision v0.11.1" in resumed.text, resumed.output

    def open_the_gate(event):
        if "Poll the build" in event.get("stdout", ""):
            board.root(f"(sleep 25; rm {GATE}) >/dev/null 2>&1 &")
        return True

    finished = play("site.yml", hosts, core="core-2.16", event_handler=open_the_gate).succeeded()
    assert "Attaching to the build of torchvision v0.11.1" in finished.text
    assert "torchvision v0.11.1: Compile 1/2, after" in finished.text
    assert compiles(board) == 1
    assert evaluate(board, "torchvision.built")["torch"] == "1.10.0"
    assert board.root(f"ls -A {BUILDS} /var/lib/jetson/staging | grep -v -e : -e '^$'", check=False).stdout == ""


@pytest.mark.slow
def test_a_builder_that_fails_costs_no_board_its_torch(builder, tmp_path, store):
    small = ("--tmpfs", f"{BUILDS}:size=1400m,exec,mode=755")
    first, second, other = (builder("orin"), builder("orin", *small), builder("xavier"))
    old, new = (pair_entry(tmp_path / version, "3.10", version) for version in ("2.3.0", "2.4.0"))
    hosts = {name: reach(board, jetson_pytorch_wheels=[old], **store) for name, board in (("a", first), ("b", second))}
    play("site.yml", hosts).succeeded()
    before = [files_of(first), files_of(second)]
    for variables in hosts.values():
        variables.update(vision_from_source(new, tmp_path / "vision"), jetson_pytorch_version="2.4.0")
    xavier = vision_from_source(pair_entry(tmp_path, "3.8", "2.1.0", "11.4"), tmp_path / "vision")

    first.write({GATE: "echo 'kernel.cu(3): error: identifier \"boom\" is undefined'; seq 50; exit 1\n"})
    broken = play("site.yml", {**hosts, "other": reach(other, **xavier, **store)})
    assert sorted(broken.failures) == ["a", "b"], broken.output
    assert 'error: identifier "boom" is undefined' in broken.failures["a"]
    assert re.search(rf"The log is {BUILDS}/torchvision-\w+/build.log on a", broken.failures["a"])
    assert "a was to compile torchvision v0.18.0 for this board too, and failed." in broken.failures["b"]
    assert '"boom"' in broken.failures["b"]
    assert evaluate(other, "torchvision.built")["torch"] == "2.1.0"

    second.write({GATE: "cat /dev/zero > filling.o\n"})
    full = play("site.yml", {"b": hosts["b"]}).failures["b"]
    assert "its disk has under 100 MB left" in full
    assert "Likely cause:" in full
    assert [files_of(first), files_of(second)] == before


@pytest.mark.slow
def test_the_working_torch_serves_through_a_killed_controller_and_a_killed_compiler(builder, tmp_path, store):
    board = builder("orin", "--memory=700m", "--memory-swap=700m")
    old, new = (pair_entry(tmp_path / version, "3.10", version) for version in ("2.3.0", "2.4.0"))
    play("site.yml", {"a": reach(board, jetson_pytorch_wheels=[old], **store)}).succeeded()
    before, asked = files_of(board), {"jetson_pytorch_version": "2.4.0", "jetson_build_jobs": 2}
    hosts = {"a": reach(board, **vision_from_source(new, tmp_path / "vision"), **asked, **store)}
    note_torch = f"{VENV}/bin/python -c 'import torch; print(torch.__version__)' >> /var/tmp/served\n"
    hold = "[ -e /var/tmp/waiting ] || { touch /var/tmp/waiting; until [ -e /var/tmp/go ]; do sleep 0.2; done; }\n"
    board.write({GATE: f"{note_torch}{hold}cat > table.cpp <<'END'\n{HUNGRY_TABLE}END\n"})

    assert play("site.yml", hosts, cancel_callback=lambda: is_waiting(board)).status != 0
    assert files_of(board) == before
    board.root("touch /var/tmp/go")
    frugal = play("site.yml", hosts).succeeded()

    assert "Attaching to the build" in frugal.text
    assert "killed for lack of memory with 2 jobs. Going on with 1." in frugal.text
    assert board.root("cat /var/tmp/served").stdout.split() == ["2.3.0", "2.3.0"]
    assert (compiles(board), evaluate(board, "torchvision.built")["torch"]) == (1, "2.4.0")


@pytest.mark.slow
def test_magma_and_a_torch_that_uses_it(builder, tmp_path, store):
    roomy = ("--tmpfs", f"{BUILDS}:size=64g,exec,mode=755")  # It takes only what is written to it.
    board, follower = builder("orin", *roomy), builder("orin", *roomy)
    for each in board, follower:
        for package in ("cuda-cupti-12-6", "cuda-cupti-12-2"):
            each.write({"/tmp/stand-in.deb": build_deb(tmp_path, package, "1").read_bytes()})
            each.root("dpkg -i /tmp/stand-in.deb")
    follower.write({"/usr/local/magma/lib/libmagma.so": "the user's own"})
    entry = pair_entry(tmp_path, "3.10")
    working = {"jetson_pytorch_wheels": [entry], **store}
    play("site.yml", {"a": reach(board, **working)}).succeeded()
    before = files_of(board)

    def build(torch_folder, release="2.5.0", **variables):
        places = {"torch": (release, torch_folder), "magma": ("2.9.0", magma_project(tmp_path / "magma"))}
        places["torchvision"] = ("0.20.0", sample_source(tmp_path / "vision"))
        sources = [{"name": name, "version": version, "path": str(path)} for name, (version, path) in places.items()]
        asked = {"jetson_pytorch_build": True, "jetson_pytorch_version": release, "jetson_build_sources": sources}
        return {**working, **asked, **variables}

    prebuilt = play("plan.yml", {"a": reach(board, **working, jetson_magma_enabled="yes")}).succeeded()
    assert "torch will not use this MAGMA" in prebuilt.text
    assert "MAGMA v2.9.0 will be compiled on a" in prebuilt.text

    moved_on = torch_project(tmp_path / "moved-on")
    (moved_on / "torch/utils/cpp_extension.py").write_text("ARCHES = []\n")
    untouched = board.snapshot()
    refusal = play("site.yml", {"a": reach(board, **build(moved_on, "2.0.1", jetson_cuda_version="v12.2"))}).failures[
        "a"
    ]
    assert "the edit that lets extensions be compiled for Orin does not apply" in refusal
    assert board.snapshot() == untouched

    stopped = play("site.yml", {"a": reach(board, **build(torch_project(tmp_path / "no-cuda", cuda=False)))})
    assert "because PyTorch's configure step turned CUDA off" in stopped.failures["a"]
    assert "it starts afresh" in stopped.failures["a"]
    assert "sleep" not in board.root("cat /proc/[0-9]*/cmdline").stdout.replace("cat", "")
    assert files_of(board) == before

    variables = build(torch_project(tmp_path / "torch"), jetson_magma_enabled=True)
    hosts = {"a": reach(board, **variables), "b": reach(follower, **variables)}
    done = play("site.yml", hosts).succeeded()
    assert re.findall(r"Compiling (\w+ v[\d.]+) with", done.text) == [
        "MAGMA v2.9.0",
        "torch v2.5.0",
        "torchvision v0.20.0",
    ]
    assert "/usr/local/magma is yours and stays as it is" in done.text
    assert follower.root("cat /usr/local/magma/lib/libmagma.so").stdout == "the user's own"
    assert board.root("ls /usr/local/magma/include").stdout.split().count("magma_v2.h") == 1
    for each in board, follower:
        assert evaluate(each, "torchvision.built")["torch"] == "2.5.0"
        loaded = each.ssh(f"env -i {VENV}/bin/python -c 'import torch; print(open(\"/proc/self/maps\").read())'").stdout
        assert re.search(r"/jetson/libraries/\w+/libmagma.so", loaded)
    assert play("site.yml", hosts).succeeded().changes == []

    board.root("rm /usr/local/magma")
    play("site.yml", {"a": hosts["a"]}).succeeded()
    assert "magma_v2.h" in board.root("ls /usr/local/magma/include").stdout.split()


@pytest.mark.slow
def test_extensions_and_the_fallback_follow_the_installed_torch(builder, tmp_path, store):
    board, repository = builder("orin"), sample_source(tmp_path / "ops", "fast_ops")
    git = ("git", "-C", repository, "-c", "user.name=tests", "-c", "user.email=tests@example.com")
    for command in (("init",), ("add", "."), ("commit", "-m", "First"), ("tag", "v1")):
        run(*git, *command)
    option, flavour = "--with-{jobs} $(touch /var/tmp/ran)", "{work} `id`"
    extension = {"git": str(repository), "tag": "v1", "options": [option], "environment": {"FLAVOUR": flavour}}
    variables = vision_from_source(pair_entry(tmp_path, "3.10"), tmp_path / "vision")
    unfit = {"torchvision/__init__.py": "raise RuntimeError('operator torchvision::nms does not exist')\n"}
    prebuilt = make_wheel(tmp_path / "unfit", "torchvision-0.18.0-cp310-cp310-linux_x86_64.whl", unfit)
    variables["jetson_pytorch_wheels"][0]["torchvision"]["path"] = str(prebuilt)
    hosts = {"board": reach(board, **variables, **store, jetson_pytorch_extensions=[extension])}

    untouched = board.snapshot()
    assert "ops-v1 would be compiled here" in play("site.yml", hosts, "--check").succeeded().text
    assert board.snapshot() == untouched

    first = play("site.yml", hosts).succeeded()
    assert "The prebuilt torchvision does not work with this torch (RuntimeError: operator" in first.text
    assert "fast_ops ok" in first.text
    assert evaluate(board, "fast_ops.built") == {"torch": "2.3.0", "options": [option], "flavour": flavour}
    assert evaluate(board, "torchvision.built")["torch"] == "2.3.0"
    assert play("site.yml", hosts).succeeded().changes == []

    stubborn = str(sample_source(tmp_path / "stubborn", "stubborn", arch="sm_75"))
    before = files_of(board)
    refusal = play("site.yml", {"board": {**hosts["board"], "jetson_pytorch_extensions": stubborn}}).failures["board"]
    assert "stubborn/_C.so has no code for this GPU, sm_87, only for sm_75" in refusal
    assert board.root(f"find {BUILDS} -name 'stubborn*.whl'").stdout == ""
    assert files_of(board) == before

    hosts["board"].update(vision_from_source(pair_entry(tmp_path, "3.10", "2.4.0"), tmp_path / "vision"))
    hosts["board"]["jetson_pytorch_version"] = "2.4.0"
    play("site.yml", hosts).succeeded()
    assert [evaluate(board, f"{name}.built")["torch"] for name in ("torchvision", "fast_ops")] == ["2.4.0", "2.4.0"]
    assert compiles(board) == 5


@pytest.mark.slow
def test_an_extension_is_guarded_and_a_new_one_that_no_longer_imports_is_undone(builder, tmp_path, store):
    board, source = builder("orin"), sample_source(tmp_path / "ops", "fast_ops")
    wheels = [pair_entry(tmp_path, "3.10")]

    def run_with(flavour):
        extensions = [{"path": str(source), "environment": {"FLAVOUR": flavour}}]
        variables = {"jetson_pytorch_wheels": wheels, "jetson_pytorch_extensions": extensions}
        return play("site.yml", {"board": reach(board, **store, **variables)})

    run_with("first").succeeded()
    setup = source / "setup.py"
    setup.write_text(setup.read_text().replace("import ctypes, os", "import ctypes, os, not_there"))
    assert "fast_ops no longer imports" in run_with("second").failures["board"]
    assert evaluate(board, "fast_ops.built")["flavour"] == "first"

    version = re.search(r"fast_ops-(.*)\.dist-info", board.root(f"ls {VENV}/lib/*/site-packages").stdout)[1]
    other = make_wheel(tmp_path / "index", f"fast_ops-{version}-py3-none-any.whl", {"fast_ops/__init__.py": ""})
    board.write({f"/srv/index/{other.name}": other.read_bytes()})
    reinstall = f"{VENV}/bin/pip install --force-reinstall --no-deps --no-index --find-links /srv/index fast_ops"
    assert board.ssh(reinstall, check=False).returncode == 1
    board.ssh(f"PIP_CONFIG_FILE=/dev/null {reinstall}")
    assert "which was set up for this Jetson's GPU" in board.ssh(f"{VENV}/bin/python -c 'import fast_ops'").stderr


@pytest.mark.slow
def test_going_back_strands_no_extension_and_takes_none_from_its_owner(builder, tmp_path, store):
    board, source = builder("orin"), str(sample_source(tmp_path / "ops", "fast_ops"))
    wheels = [pair_entry(tmp_path / version, "3.10", version) for version in ("2.3.0", "2.4.0")]
    guard = f"cat {VENV}/jetson/constraints.txt"

    def run_with(playbook, version, extensions, *arguments):
        wishes = {"jetson_pytorch_version": version, "jetson_pytorch_extensions": extensions}
        return play(playbook, {"board": reach(board, **store, jetson_pytorch_wheels=wheels, **wishes)}, *arguments)

    run_with("site.yml", "2.3.0", []).succeeded()
    run_with("site.yml", "2.4.0", []).succeeded()
    run_with("site.yml", "2.4.0", [source]).succeeded()
    refused = run_with("rollback.yml", "2.3.0", [source])
    assert "would leave fast-ops, which was compiled for the newer torch" in refused.failures["board"]
    assert "is replaced" not in refused.text
    board.ssh(f"yes | {refused.failures['board'].rpartition(': ')[2]}")
    assert "2.3.0" in run_with("rollback.yml", None, []).succeeded().text
    run_with("site.yml", "2.3.0", [source]).succeeded()
    assert evaluate(board, "fast_ops.built")["torch"] == "2.3.0"

    assert "-fast-ops==" not in run_with("site.yml", "2.4.0", [source], "--check --diff").succeeded().text
    run_with("site.yml", "2.4.0", [source]).succeeded()
    run_with("site.yml", "2.4.0", []).succeeded()
    own = make_wheel(tmp_path / "own", "fast_ops-2.0-py3-none-any.whl", {"fast_ops/__init__.py": ""})
    board.write({f"/srv/{own.name}": own.read_bytes()})
    board.ssh(f"{VENV}/bin/pip install /srv/{own.name}")
    run_with("rollback.yml", None, []).succeeded()
    assert "torch==2.3.0" in board.root(guard).stdout
    assert "fast-ops" not in board.root(guard).stdout
    assert board.ssh(f"{VENV}/bin/python -c 'import fast_ops, torch'").stderr == ""


@pytest.mark.slow
def test_a_torch_that_a_service_has_loaded_is_replaced_only_when_allowed(start, tmp_path):
    board = start("orin", "--cap-add", "SYS_PTRACE")  # As root on a real board has, to see into other users' programs.
    entries = [pair_entry(tmp_path / each, "3.10", each) for each in ("2.3.0", "2.4.0")]
    hosts = {"board": reach(board, jetson_pytorch_wheels=entries)}
    play("site.yml", hosts).succeeded()
    program = "import ctypes, time, torch\nctypes.CDLL(torch.__path__[0] + '/lib/libtorch_cuda.so')\n"
    board.write({"/srv/drive.py": program + "open('/var/tmp/loaded', 'w')\ntime.sleep(900)\n"})
    board.root(f"systemd-run --unit=robot --uid=robot {VENV}/bin/python /srv/drive.py --token=secret")
    while board.root("test -e /var/tmp/loaded", check=False).returncode:
        board.root("systemctl is-active robot")
        time.sleep(0.2)
    hosts["board"]["jetson_pytorch_version"], before = "2.4.0", files_of(board)

    refusal = play("site.yml", hosts).failures["board"]
    assert re.search(
        r"torch would be replaced, but it is loaded by python drive.py \(pid \d+, robot.service\)", refusal
    )
    assert files_of(board) == before
    assert "2.4.0 0.18.0" in play("site.yml", hosts, "-e jetson_pytorch_replace_in_use=yes").succeeded().text
