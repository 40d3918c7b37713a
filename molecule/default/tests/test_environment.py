import pytest

from simulator.plays import VENV

SHOW = "python3 -c 'import torch, torchvision; print(torch.__version__)' && env"


def variables_of(output):
    return dict(line.split("=", 1) for line in output.splitlines() if "=" in line)


def in_a_service(host, board, environment_file, command):
    unit = (
        f"[Service]\nType=oneshot\nUser=jetson\nEnvironmentFile={environment_file}\n"
        f"StandardOutput=truncate:/tmp/service.out\nExecStart=/bin/sh /tmp/service.sh\n"
    )
    board.write({"/etc/systemd/system/robot.service": unit, "/tmp/service.sh": command})
    host.check_output("sudo systemctl daemon-reload && sudo systemctl start robot")
    return host.file("/tmp/service.out").content_string


@pytest.mark.parametrize("where", ["ssh command", "login shell", "nested shells", "service"])
def test_the_variables_and_the_import(jetson, board, expected, where):
    if where == "service":
        output = in_a_service(jetson, board, f"{VENV}/jetson/service.env", SHOW)
    else:
        shells = {
            "ssh command": "sh -c",
            "login shell": "env -i HOME=$HOME bash -lc",
            "nested shells": "bash -lic 'bash -ic \"$0\"'",
        }
        output = jetson.check_output(f"{shells[where]} %s", SHOW)
    found, home = variables_of(output), f"/usr/local/cuda-{expected.cuda}"

    assert expected.torch in output.splitlines()
    assert (found["CUDA_HOME"], found["TORCH_CUDA_ARCH_LIST"]) == (home, expected.capability)
    assert found["PATH"].split(":")[:2] == [f"{VENV}/bin", f"{home}/bin"]
    assert found["LD_LIBRARY_PATH"].split(":")[-1] == f"{home}/lib64"
    assert found.get("OPENBLAS_CORETYPE") == expected.openblas
    for folders in (found["PATH"].split(":"), found["LD_LIBRARY_PATH"].split(":")):
        assert "" not in folders
        assert len(set(folders)) == len(folders)


def test_a_service_can_have_cuda_alone(jetson, board, expected):
    assert f"release {expected.cuda}" in in_a_service(jetson, board, "/etc/jetson/cuda.env", "nvcc --version")


def test_an_empty_environment(jetson, expected):
    program = "import os, torch, torchvision; print(torch.__version__, os.environ.get('OPENBLAS_CORETYPE'))"
    assert jetson.check_output(f"env -i {VENV}/bin/python -c %s", program) == f"{expected.torch} {expected.openblas}"


def test_the_chosen_toolkit_wins_a_shared_soname(jetson, expected):
    assert f"cuda-{expected.cuda}/" in jetson.check_output("/sbin/ldconfig -p | grep -m1 libcusolver")


def test_other_users_get_cuda_but_not_the_environment(login_as, expected):
    found = variables_of(login_as("robot").check_output("env"))
    assert found["CUDA_HOME"] == f"/usr/local/cuda-{expected.cuda}"
    assert "jetson/pytorch" not in str(found)


def test_extra_libraries_are_not_the_whole_boards(jetson):
    loading = jetson.run("/usr/bin/python3 -c %s", "import ctypes; ctypes.CDLL('libcusparseLt.so.0')")
    assert "cannot open shared object file" in loading.stderr


def test_the_environment_is_the_users_and_lies_in_the_data_folder(jetson):
    assert jetson.file(VENV).linked_to == "/var/lib/jetson/envs/pytorch"
    assert jetson.check_output(f"find {VENV}/ ! -user jetson") == ""
    assert jetson.check_output("ls /var/lib/jetson/staging") == ""
    assert jetson.check_output(f". {VENV}/bin/activate; echo $VIRTUAL_ENV") == VENV
    assert {"video", "render"} <= set(jetson.user("jetson").groups)


def test_pip_freeze_names_the_dependencies_by_version(jetson, expected):
    assert f"numpy=={expected.numpy}" in jetson.check_output("pip freeze").splitlines()


def test_the_systems_python_is_as_it_was(jetson):
    assert "No module named" in jetson.run("/usr/bin/python3 -c 'import pip'").stderr


def test_the_users_own_site_is_hidden(jetson):
    jetson.check_output('site=$(/usr/bin/python3 -m site --user-site); mkdir -p "$site" && touch "$site/mine.py"')
    assert jetson.run("/usr/bin/python3 -c 'import mine'").succeeded
    assert "No module named" in jetson.run("python -c 'import mine'").stderr
