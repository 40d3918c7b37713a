from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.table import CHECKS
from ansible_collections.edgeml.jetson.plugins.module_utils._system.login_variables import (
    for_every_login,
    harmless_lines,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._system.service import parse_environment_file
from ansible_collections.edgeml.jetson.plugins.module_utils._system.shell import Variables, environment_file

from simulator import BUILD, PROJECT, run
from tests.support.examinations import record

CHECK, BOARD = "found.computed.checks", "found.board"
NO_GPU = {
    f"{CHECK}.{name}": {"status": "skipped", "reason": "torch finds no GPU"}
    for name in CHECKS
    if name.endswith("_gpu") and "after" not in name
}
CPU_BUILD = {**NO_GPU, "found.computed.torch.cuda": None}
BOOM = {"status": "failed", "reason": "boom"}
MIXED = {"nvidia-l4t-core": "36.4.3-2025", "nvidia-l4t-kernel": "5.15.148-tegra-36.4.0-2024"}
UNIFORM = {**MIXED, "nvidia-l4t-core": "36.4-2024", "nvidia-l4t-cudadebuggingsupport": "12.6-34622040.0"}


def copies(*paths):
    return {"imports.torch.duplicates": [{"path": path, "version": "1", "wins": path == paths[0]} for path in paths]}


def alarms(changes, **options):
    return [
        (check["name"], check["status"], check["causes"][0]["id"] if check["causes"] else None)
        for check in record(changes, **options)["checks"]
        if check["status"] in ("failed", "warning")
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"imports.torch.gpu_verdict": "unproven", "imports.torchvision.gpu_verdict": "none"},
        {"imports.torch.gpu_verdict": "none", "imports.extra.gpu_verdict": "unproven"},
        {f"{BOARD}.gpu_nodes": {"/dev/dri/renderD128": False}},
        {f"{BOARD}.disk_swap_bytes": 0, "facts.memory_mb": 62000},
        {f"{CHECK}.start_gpu": {"status": "warning", "reason": "torch lists only sm_80"}},
        {f"{BOARD}.nvcc": None, "facts.cuda.nvcc": False},
        {f"{BOARD}.l4t_packages": UNIFORM},
        {"found.clock": [1200, 1208]},
        copies("/v/torch", "/usr/lib/torch"),
    ],
)
def test_no_false_alarm(changes):
    assert alarms(changes) == []


@pytest.mark.parametrize(
    ("changes", "alarm"),
    [
        (NO_GPU, ("start_gpu", "failed", "gpu-not-available")),
        ({f"{CHECK}.matmul_gpu": BOOM}, ("matmul_gpu", "failed", None)),
        ({"imports.extra.status": "missing"}, ("import_extra", "warning", "package-not-installed")),
        ({"imports.extra.gpu_verdict": "none"}, ("gpu_code_extra", "warning", "extension-no-kernel-image")),
        (
            {"imports.extra.import_order": [{"after": ["cv2"], "error": "cannot allocate memory in static TLS block"}]},
            ("import_extra", "warning", "static-tls-block"),
        ),
        ({f"{CHECK}.import_torchvision": BOOM}, ("import_torchvision", "failed", None)),
        (
            {"found.required": ["torch"], "imports.torchvision.status": "error"},
            ("import_torchvision", "failed", None),
        ),
        (copies("/v2/torch", "/v/torch"), ("copies_torch", "failed", "user-site-or-wrong-interpreter")),
        (copies("/home/torch", "/usr/torch"), ("copies_torch", "warning", "user-site-or-wrong-interpreter")),
        ({f"{BOARD}.nvcc": None}, ("cuda_on_path", "warning", "cuda-not-on-path")),
        ({f"{BOARD}.free_bytes": {"/": 10**8, "/mnt": 10**12}}, ("free_space", "warning", "disk-full")),
        ({f"{BOARD}.disk_swap_bytes": 0}, ("disk_swap", "warning", "no-disk-swap")),
        ({"found.clock": [0, 8]}, ("clock", "warning", "clock-wrong-tls-fails")),
        ({"found.clock": [2000, 2008]}, ("clock", "warning", "clock-wrong-tls-fails")),
        ({f"{BOARD}.l4t_packages": MIXED}, ("l4t_packages", "warning", "l4t-packages-mixed")),
        ({"facts.l4t": "36.4.7"}, ("l4t_release", "warning", "l4t-36-4-7-allocation-regression")),
        ({"facts.jetpack": "6.0 DP"}, ("l4t_release", "warning", "l4t-preview-release")),
    ],
)
def test_one_fault_gives_one_alarm(changes, alarm):
    assert alarms(changes) == [alarm]


@pytest.mark.parametrize(
    ("changes", "gpu", "expected"),
    [
        (NO_GPU, "skipped", []),
        ({f"{CHECK}.matmul_gpu": BOOM}, "failed", [("matmul_gpu", "warning", None)]),
        (CPU_BUILD, "skipped", [("cuda_build", "failed", "pypi-cpu-wheel-installed")]),
        ({**CPU_BUILD, "found.planned_cuda": None}, "skipped", [("cuda_build", "warning", "pypi-cpu-wheel-installed")]),
        ({**CPU_BUILD, "found.planned_cuda": "none"}, "skipped", []),
    ],
)
def test_where_no_gpu_is_required(changes, gpu, expected):
    assert (record(changes, require_gpu=False)["gpu"], alarms(changes, require_gpu=False)) == (gpu, expected)


def test_only_assignments_and_activations_are_taken_from_start_up_files():
    harmless = [
        "export PATH=/usr/local/cuda/bin${PATH:+:${PATH}}",
        'export LD_LIBRARY_PATH="/a b:$LD_LIBRARY_PATH"  # CUDA',
        "PYTHONPATH=~/x",
        "export PYTHONPATH;",
        "unset PYTHONPATH",
        "source ~/env/bin/activate",
        '. "$HOME/my env/bin/activate"',
    ]
    others = ["roslaunch go", "A=1 roslaunch go", "A=$(go)", 'A="$(go)"', "A=`go`", "A=1;go", "A=1 && go", "  A=1"]
    others += ["source /opt/ros/setup.bash", "export A=1 > file", "A=<(go)", "A=1|go", "go; . x/bin/activate"]
    others += ["cpu() {", "export A=", "}", "if false; then", "export A=", "fi", "if a; then b; fi", "f() { g; }"]
    stock = Path("/etc/skel/.bashrc").read_text()
    assert harmless_lines("\n".join([stock, *others, *harmless])) == harmless_lines(stock) + harmless


def test_any_letter_reaches_a_child_under_python_3_6_in_the_c_locale():
    program = "from ansible_collections.edgeml.jetson.plugins.module_utils._process.child import run_command as run; "
    program += r"print(ascii(run(['sh', '-c', 'echo $V \u8bbe'], V='\xe9').output))"
    done = run(BUILD / "python/3.6/bin/python", "-Bc", program, cwd=PROJECT / "collections", env={"LC_ALL": "C"})
    assert done.stdout == "'\\xe9 \\u8bbe\\n'\n"


def test_closed_device_nodes_are_blamed_only_where_they_can_be_the_cause():
    closed = {**CPU_BUILD, f"{BOARD}.gpu_nodes": {"/dev/dri/renderD128": False}}
    assert ("gpu_access", "warning", "gpu-device-permission") in alarms(closed)
    assert "gpu_access" not in [name for name, _, _ in alarms({**closed, "facts.l4t": "35.4.1"})]
    assert ("gpu_access", "failed", "gpu-device-permission") in alarms({**closed, "found.computed.torch.cuda": "12.6"})


def test_no_password_reaches_the_report():
    said = {"status": "failed", "reason": "https://me:secret@host/a.whl?token=secret is bad"}
    assert "secret" not in str(record({f"{CHECK}.matmul_cpu": said})["checks"])


def test_an_environment_file_is_read_as_systemd_reads_it():
    awkward = 'it\'s "$(id)" \\ `x`'
    text = environment_file(Variables({"V": awkward}, {})) + "export A=1\n; B=2\n C = $HOME \nD=a\\\nb\n"
    found = parse_environment_file(text)
    assert found == {"PATH": found["PATH"], "V": awkward, "C": "$HOME", "D": "ab"}


def test_the_variables_for_every_login_are_read_as_pam_reads_them():
    text = "# A=0\nPATH=\"/a:/b\"\n export B=$HOME/x\nC='$(reboot)'\nD=1#2\nnot a line\nE=\n"
    assert for_every_login(text) == {"PATH": "/a:/b", "B": "$HOME/x", "C": "$(reboot)", "D": "1", "E": ""}
