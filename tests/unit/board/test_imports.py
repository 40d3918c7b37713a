import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.import_order import OrderSearch
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.imports import import_statuses

from simulator import BUILD, PROJECT, run, write_tree
from simulator.stand_ins.wheels import fatbin, gpu_library

PYTHONS = [sys.executable, str(BUILD / "python/3.6/bin/python")]
PACKAGES = {
    "noisy": ("os.write(1, b'\\xff{' * 2_000_000)", "ok"),
    "lingering": ("import threading; threading.Thread(target=time.sleep, args=[999]).start()", "ok"),
    "slow_to_exit": ("import atexit; atexit.register(time.sleep, 999)", "ok"),
    "closing": ("os.closerange(0, 4096)", "ok"),
    "scribbling": ("for fd in range(3, 256):\n try: os.write(fd, b'junk\\n')\n except OSError: pass", "ok"),
    "forking": ("os.fork()", "ok"),
    "fork_exits": ("if not os.fork(): sys.exit(3)\nos.wait()", "ok"),
    "signalling": ("signal.signal(15, signal.SIG_IGN); os.killpg(0, 15)", "ok"),
    "notifying": ("os.kill(os.getppid(), signal.SIGUSR1)", "ok"),
    "patching": ("import builtins, json; json.dumps = os._exit = builtins.open = sys.stdout = None", "ok"),
    "lazy": ("def __getattr__(name): sys.exit(1)", "ok"),
    "lacking": ("import absent", "error"),
    "losing_itself": ("raise ModuleNotFoundError('no native part', name=__name__)", "error"),
    "prompting": ("input()", "error"),
    "asking_the_terminal": ("open('/dev/tty').read()", "error"),
    "asking_a_password": ("import getpass; getpass.getpass()", "error"),
    "exiting": ("sys.exit(0)", "error"),
    "vanishing": ("os._exit(0)", "error"),
    "daemonizing": ("if os.fork(): os._exit(0)", "error"),
    "closing_and_failing": ("os.closerange(0, 4096); raise ValueError('still heard')", "error"),
    "unspeakable": ("class Odd(Exception):\n def __str__(self): 1 / 0\nraise Odd", "error"),
    "garbled": ("raise ValueError('\\udcff' * 100_000)", "error"),
    "crashing": ("os.kill(os.getpid(), 4)", "crashed"),
    "aborting": ("os.write(2, b'last words'); os.abort()", "crashed"),
    "killing_its_group": ("os.killpg(0, 9)", "crashed"),
    "fine": ("__version__ = '1.2'", "ok"),
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    prelude = "import os, signal, sys, time\n"
    return lambda **sources: write_tree(tmp_path, {f"{name}.py": prelude + text for name, text in sources.items()})


def tried(*names, python=sys.executable, timeout=60, **options):
    return import_statuses(python, names, timeout, None, **options)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("python", PYTHONS)
def test_no_package_affects_another(install, python):
    folder = install(**{name: source for name, (source, _) in PACKAGES.items()})
    found = tried(*PACKAGES, "absent", "absent.part", "x'; print(1)", python=python, import_order="none")

    assert {name: found[name]["status"] for name in PACKAGES} == {name: want for name, (_, want) in PACKAGES.items()}
    assert [each["status"] for each in found.values()][-3:] == ["missing"] * 3
    assert [each["signal"] for each in found.values() if each["signal"]] == ["SIGILL", "SIGABRT", "SIGKILL"]
    assert "absent" in found["lacking"]["error"]
    assert "last words" in found["aborting"]["error"]
    assert found["closing_and_failing"]["error"] == "ValueError: still heard"
    assert len(json.dumps(found, ensure_ascii=False).replace(str(folder), "").encode()) < 20_000
    assert found["fine"] == {
        **{"status": "ok", "version": "1.2", "path": f"{folder}/fine.py", "error": None, "signal": None},
        **{"gpu_archs": None, "gpu_verdict": None, "unreadable": [], "duplicates": [], "import_order": []},
    }
    assert not (folder / "__pycache__").exists()


@pytest.mark.parametrize(
    "source",
    ["time.sleep(999)", "while True: os.write(1, b'x' * 65536)", "os.killpg(0, 19)", "os.setsid(); time.sleep(999)"],
)
def test_a_hang_is_a_timeout(install, source):
    install(hanging=source)
    assert tried("hanging", timeout=0.4)["hanging"]["status"] == "timeout"


def test_a_version_that_never_comes_is_no_failure(install):
    install(lazy="def __getattr__(name):\n if name == '__version__': time.sleep(999)\n raise AttributeError(name)")
    found = tried("lazy")["lazy"]
    assert (found["status"], found["version"]) == ("ok", None)


@pytest.mark.parametrize(("ending", "status"), [("", "ok"), ("os.abort()", "crashed"), ("os.killpg(0, 9)", "crashed")])
def test_a_daemon_is_ended_before_the_next_package_and_a_bystander_is_not(install, tmp_path, ending, status):
    lock = f"import fcntl; lock = open('{tmp_path}/lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
    daemon = "import subprocess; subprocess.run(['/bin/sh', '-c', '/bin/sleep 999 & echo $!'], stdout=lock, env={}, "
    install(leaving=f"{lock}{daemon}start_new_session=True)\n{ending}", following=lock.replace("'w'", "'r'"))
    with subprocess.Popen(["sleep", "999"], start_new_session=True) as bystander:
        try:
            found = tried("leaving", "following", import_order="none")
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert [each["status"] for each in found.values()] == [status, "ok"]
    assert not is_running(int((tmp_path / "lock").read_text()))


def test_a_hanging_import_does_not_outlive_a_run_that_is_cut_off(install, tmp_path):
    install(hanging=f"os.symlink(str(os.getpid()), '{tmp_path}/pid'); time.sleep(999)")
    program = f"import sys; sys.path.append('{PROJECT}/collections'); from {import_statuses.__module__} import *"
    program += "; import_statuses(sys.executable, ['hanging'], 999, None)"
    with subprocess.Popen([sys.executable, "-c", program]) as module:
        while module.poll() is None and not (tmp_path / "pid").is_symlink():
            time.sleep(0.01)
        module.kill()
    pid, deadline = int(os.readlink(tmp_path / "pid")), time.monotonic() + 30
    while is_running(pid):
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)
            pytest.fail("The import is still running.")
        time.sleep(0.01)


def test_an_import_is_the_first_to_go_when_memory_runs_out_and_leaves_no_dump(install):
    limits = "open('/proc/self/oom_score_adj').read().strip(), resource.getrlimit(resource.RLIMIT_CORE)[0]"
    install(telling=f"import resource; __version__ = {limits}")
    assert tried("telling")["telling"]["version"] in ("('1000', 1)", "('1000', 0)")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"python": "/absent"}, "no Python at /absent"),
        ({"timeout": float("nan")}, "positive number"),
        ({"compute_capability": "Orin"}, "Write it as 8.7"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(Refusal, match=message):
        tried("os", **options)


@pytest.mark.parametrize("python", PYTHONS)
def test_gpu_code_is_read_from_a_packages_own_files(install, python):
    orin, server = gpu_library(fatbin(["sm_87", "compute_87"])), gpu_library(fatbin(["sm_90"]))
    files = {
        **{"good/__init__.py": "", "good/ops.py": "", "good/lib/_C.so": orin},
        **{"failing/__init__.py": "import absent", "failing/_C.so": gpu_library(fatbin(["sm_80"]))},
        "lone.abi3.so": server,
        **{"flash/__init__.py": "", "flash_cuda.abi3.so": server, "flash.libs/libnvjpeg.so.12": orin},
        "flash-2.0.dist-info/RECORD": "flash/__init__.py,,\nflash_cuda.abi3.so,,\nflash.libs/libnvjpeg.so.12,,\n",
        "flash-2.0.dist-info/METADATA": "Name: flash\nVersion: 2.0\n",
        **{"cut/__init__.py": "", "cut/_C.so": orin[:500], "cut/other.so": server},
        **{"space/one/__init__.py": "", "space/two/__init__.py": "", "space/two/_C.so": server},
    }
    folder = write_tree(install(), files)
    expected = {
        "good": ("ok", ["sm_87", "compute_87"], "exact"),
        "good.ops": ("ok", ["sm_87", "compute_87"], "exact"),
        "failing": ("error", ["sm_80"], "unproven"),
        "lone": ("error", ["sm_90"], "none"),
        "flash": ("ok", ["sm_90"], "none"),
        "cut": ("ok", ["sm_90"], "unknown"),
        "space.one": ("ok", None, "no_gpu_code"),
        "space.two": ("ok", ["sm_90"], "none"),
        "sys": ("ok", None, "no_gpu_code"),
        "good.absent": ("missing", None, None),
    }
    found = tried(*expected, python=python, compute_capability="8.7", import_order="none")
    assert {name: (each["status"], each["gpu_archs"], each["gpu_verdict"]) for name, each in found.items()} == expected
    assert found["cut"]["unreadable"] == ["cut/_C.so: it is cut short or damaged"]
    assert (found["flash"]["version"], found["failing"]["path"]) == ("2.0", f"{folder}/failing/__init__.py")


def test_torch_is_asked_for_its_own_list(install):
    files = {"torch/__init__.py": "class _C:\n _cuda_getArchFlags = lambda: 'sm_90 compute_90'"}
    write_tree(install(), {**files, "torch/lib/with_cudnn.so": gpu_library(fatbin(["sm_80", "sm_90"]))})
    found = tried("torch", compute_capability="8.7")["torch"]
    assert (found["gpu_archs"], found["gpu_verdict"]) == (["sm_90", "compute_90"], "none")


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize(
    ("source", "version"), [("__version__ = '1.0+cpu'", "1.0+cpu"), ("import os; os.abort()", None)]
)
def test_every_copy_is_listed_and_the_winner_named(tmp_path, monkeypatch, python, source, version):
    files = {
        **{"leftover/twice/data.txt": "", "first/twice.py": source, "second/twice/__init__.py": ""},
        "second/twice-2.0.egg-info/PKG-INFO": "Version: 2.0\n",
        "second/twice-2.0.egg-info/top_level.txt": "twice\n",
        **{"alias": Path("second"), "second/once.py": "", "first/space/a.py": "", "second/space/b.py": ""},
    }
    write_tree(tmp_path, files)
    monkeypatch.setenv(
        "PYTHONPATH", ":".join(f"{tmp_path}/{name}" for name in ("leftover", "first", "second", "alias"))
    )
    found = tried("twice", "once", "space", python=python, import_order="none")
    assert found["twice"]["duplicates"] == [
        {"path": f"{tmp_path}/first/twice.py", "version": version, "wins": True},
        {"path": f"{tmp_path}/second/twice/__init__.py", "version": "2.0", "wins": False},
    ]
    assert found["once"]["duplicates"] == found["space"]["duplicates"] == []


def findings(found):
    return {
        name: [(each["after"], each["status"]) for each in report["import_order"]]
        for name, report in found.items()
        if report["import_order"]
    }


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("fault", "status"), [("raise ImportError('too late')", "error"), ("os.abort()", "crashed")])
def test_a_failure_in_one_order_names_both_packages(install, step, fault, status):
    install(a="", early="", b="", touchy=f"if 'early' in sys.modules: {fault}", c="")
    found = tried(*["a", "early", "b", "touchy", "c"][::step])
    assert {each["status"] for each in found.values()} == {"ok"}
    assert findings(found) == {"touchy": [(["early"], status)]}


def test_the_loaders_real_static_tls_failure_is_found(install, tmp_path):
    source = '__thread char x[1000] __attribute__((tls_model("initial-exec"))); char *at(void) { return x; }'
    for name in ("one", "two"):
        run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / f"lib{name}.so", input=source)
        install(**{name: f"import ctypes; ctypes.CDLL('{tmp_path}/lib{name}.so')"})
    found = tried("one", "two")
    assert findings(found) == {"one": [(["two"], "error")], "two": [(["one"], "error")]}
    assert "cannot allocate memory in static TLS block" in found["two"]["import_order"][0]["error"]


def test_a_package_that_only_imports_after_another_says_so(install):
    install(a="", base="", needy="sys.modules['base']", hopeless="1 / 0")
    found = tried("needy", "a", "base", "hopeless")
    assert (found["needy"]["status"], findings(found)) == ("error", {"needy": [(["base"], "ok")]})


def test_packages_that_import_each_other_cost_no_further_trial_unless_asked(install, tmp_path):
    install(base="", top=f"open('{tmp_path}/log', 'a').write('x'); assert 'base' not in sys.modules; import base")
    assert findings(tried("base", "top")) == {}
    assert (tmp_path / "log").read_text() == "x"
    assert findings(tried("base", "top", import_order="all")) == {"top": [(["base"], "error")]}


@pytest.mark.parametrize(("causes", "most_trials"), [([], 2), (["17"], 22), (["3", "5"], 22)])
def test_the_search_takes_few_trials(causes, most_trials):
    names, trials = [str(number) for number in range(200)], []

    def in_turn(order):
        trials.append(order)
        fails = causes and "150" in order and set(causes) <= set(order[: order.index("150")])
        return {"status": "timeout" if fails else "ok", "error": None, "signal": None}

    search = OrderSearch({name: {"status": "ok", "brings": []} for name in names}, in_turn)
    found = [(name, finding["after"]) for name, finding in search.findings(include_related=False)]
    assert found == ([("150", causes if len(causes) == 1 else names[:6])] if causes else [])
    assert len(trials) <= most_trials
