"""uninstall.yml takes away what we added, and nothing of the owner's."""

import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

from simulator.dockers import small_image, start_with_docker
from simulator.downloads.interpreter import private_python
from simulator.loops import DiskBoard
from simulator.plays import VENV, play, reach
from simulator.stand_ins.system import add_firmware_tables, add_power_tools
from simulator.stand_ins.wheels import pair_entry
from tests.support.contents import contents, unlisted
from tests.support.direct_board import CutOff, site, uninstall
from tests.support.installed import SITE, STORAGE
from tests.support.services import load, step

pytest_plugins = ["tests.support.installed"]

EVERY_ROLE = {
    **{"jetson_l4t_hold": True, "jetson_swap_size": "16M", "jetson_swap_zram": "disable", "jetson_jtop_enabled": True},
    **{"jetson_power_mode": "15W", "jetson_power_clocks": True, "jetson_power_fan": "cool"},
    **{"jetson_power_desktop": False, "jetson_docker_enabled": True},
}
HOME_FOLDERS = ("cache", "config")
OWN_SETTINGS = '{ "log-driver":   "local" }\n'
ZRAM = "[Service]\nType=oneshot\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n"


def exists(board, *paths):
    return [path for path in paths if board.root(f"ls -d {path}", check=False).returncode == 0]


@pytest.mark.slow
def test_after_every_role_the_board_is_as_fresh_but_for_what_is_listed(tmp_path):
    """With the newest Ansible, for which this board needs the private interpreter."""
    with DiskBoard() as board:
        add_power_tools(start_with_docker(board, "xavier"))
        add_firmware_tables(board)
        board.write({"/etc/systemd/system/nvzramconfig.service": ZRAM, "/etc/docker/daemon.json": OWN_SETTINGS})
        board.root("systemctl enable nvzramconfig; systemctl restart docker")
        entry = {**pair_entry(tmp_path, "3.8", "2.0.0", "11.4"), "apt": ["less"]}
        wishes = {"jetson_nvme_device": board.add_disk(2048).path, "jetson_bootstrap_python": private_python()}
        hosts = {
            "a": reach(board, **EVERY_ROLE, **wishes, jetson_pytorch_wheels=[entry], jetson_report_dir=str(tmp_path))
        }
        fresh = contents(board)
        play("site.yml", hosts, core="core-newest").succeeded()
        assert board.active_swap()
        set_up = contents(board)
        # It needs none of the variables that set the board up.
        hosts = {"a": reach(board, jetson_bootstrap_python=private_python(), jetson_report_dir=str(tmp_path))}

        def run(*arguments):
            outcome = play("uninstall.yml", hosts, *arguments, core="core-newest").succeeded()
            (entry,) = json.loads((tmp_path / "report.json").read_text())["boards"]
            return (
                outcome.text,
                {change["text"] for change in entry["changes"]},
                [each["what"] for each in entry["left"]],
            )

        said, foreseen, would_be_left = run("--check")
        assert "would be removed" in said
        assert unlisted(contents(board) ^ set_up, ["/mnt/nvme/jetson/docker"]) == []
        _, of_the_tag, _ = run("--tags=doctor")
        assert of_the_tag == {"remove /usr/local/bin/jetson-doctor"}
        said, removed, left = run()
        assert (removed | of_the_tag, sorted(left)) == (foreseen, sorted(would_be_left))

        (packages,) = (each.removeprefix("the apt packages ") for each in left if each.startswith("the apt packages"))
        assert "less" in packages.split()
        assert "/mnt/nvme/jetson/docker: it is Docker's data" in said
        assert board.active_swap() == {}
        assert (
            board.root("docker info -f '{{.DefaultRuntime}} {{.DockerRootDir}}'").stdout
            == "runc /mnt/nvme/jetson/docker\n"
        )
        assert board.root("ls -A /mnt/nvme/jetson; apt-mark showhold").stdout == "docker\n"
        board.root(f"dpkg --purge {packages}")
        # apt, containerd and the board's matplotlib keep files of their own, once they have run.
        theirs = ["/var/lib/apt", "/var/lib/containerd", *(f"/home/jetson/.{each}/matplotlib" for each in HOME_FOLDERS)]
        assert unlisted(contents(board) ^ fresh, [*left, *theirs, "/opt/python"]) == []


def test_dockers_settings_come_back_byte_for_byte_unless_a_container_needs_the_runtime(tmp_path):
    with DiskBoard() as board:
        start_with_docker(board).write({"/etc/docker/daemon.json": OWN_SETTINGS})
        load(board, small_image(tmp_path))
        step(board, "docker", jetson_docker_enabled=True)
        uninstall(board, "docker")
        assert board.root("cat /etc/docker/daemon.json; id -nG jetson").stdout == OWN_SETTINGS + "jetson sudo\n"

        step(board, "docker", jetson_docker_enabled=True)
        board.root("docker run -d --name robot --network none --entrypoint sleep small 999")
        assert "the containers robot need" in uninstall(board, "docker").left["/etc/docker/daemon.json"]
        assert (
            board.root("docker ps --format '{{.Names}}'; docker info -f '{{.DefaultRuntime}}'").stdout
            == "robot\nrunc\n"
        )
        board.root("docker kill robot; systemctl restart docker; docker start robot")


def test_the_owners_files_stay_and_the_environment_can_be_made_there_again(direct_owner):
    owner, variables = direct_owner()
    own = [f"{VENV}/weights.pt", f"{SITE}/torch/cache/model.pt", f"{VENV}/bin/start-robot", f"{VENV}/jetson/notes"]
    own += [f"{SITE}/{name}" for name in ("licence.pyc", "torch/my_ops.pyc", "__pycache__/mine.txt")]
    own += [f"{VENV}/jetson/{name}" for name in ("libraries/camera/libcam.so", "restore/previous/notes")]
    owner.board.ssh(f"for file in {' '.join(own)}; do mkdir -p $(dirname $file); echo mine > $file; done")
    owner.board.ssh(f"sed -i s/import/imporT/ {SITE}/PIL/Image.py")
    owner.board.ssh(f"ln -s /home/jetson {VENV}/home; echo 'index-url = https://a.invalid' >> {VENV}/pip.conf")
    others = ["/var/lib/jetson/map.bin", "/etc/jetson/robot.conf", "/opt/jetson/app", "/var/lib/jetson/staging/a/b"]
    owner.board.write(dict.fromkeys(others, "mine\n"))

    removed = uninstall(owner.board, **variables)
    assert owner.board.root(f"cat {' '.join([*own, *others])}").stdout == "mine\n" * (len(own) + len(others))
    assert "imporT" in owner.board.root(f"cat {SITE}/PIL/Image.py").stdout
    assert owner.board.root(f"cat {VENV}/pip.conf").stdout == "[global]\nindex-url = https://a.invalid\n"
    assert exists(
        owner.board, f"{VENV}/bin/python", f"{SITE}/torch/__init__.py", f"{SITE}/numpy", "/home/jetson/.profile"
    ) == ["/home/jetson/.profile"]
    assert {VENV, STORAGE, others[0], "/var/lib/jetson/staging/a"} <= set(removed.left)
    assert uninstall(owner.board, **variables).changes == []

    site(owner.board, **variables)
    assert (owner.version_of(), exists(owner.board, *own)) == ("2.3.0", own)


def test_packages_installed_by_hand_stay_with_what_they_need(direct_owner):
    (alone, variables), (with_torch, _) = direct_owner(), direct_owner()
    alone.install("rover_web")
    alone.board.ssh(f"echo '# Mine' >> {SITE}/torch/__init__.py")
    left = uninstall(alone.board, **variables).left
    assert "you installed rover-core, rover-web there" in left[VENV]
    assert [why for what, why in left.items() if what.startswith("torch/__init__.py in")] == ["you have edited that"]
    assert alone.version_of("rover_web") == "3"
    assert alone.board.ssh(f"{VENV}/bin/pip list --local --format=freeze | cut -d= -f1").stdout.split() == [
        "pip",
        "rover_core",
        "rover_web",
    ]

    with_torch.install("rover_loose")
    uninstall(with_torch.board, **variables)
    assert with_torch.version_of("rover_loose") == "1"
    assert exists(with_torch.board, f"{SITE}/torchvision", f"{VENV}/pip.conf", f"{VENV}/jetson/state.json") == []
    for owner in (alone, with_torch):
        assert uninstall(owner.board, **variables).changes == []


def test_the_owners_own_environment_loses_only_the_guard_and_keeps_its_earlier_torch(direct_owner):
    owner, variables = direct_owner()
    venv, settings = "/home/jetson/my env", "[global]\nno-binary = torchvision,psutil\n# Mine\n[install]\ntimeout = 9\n"
    owner.board.ssh(f"/usr/bin/python3 -m venv --without-pip '{venv}'; printf '{settings}' > '{venv}/pip.conf'")
    owner.pip(f"--python '{venv}/bin/python' install --no-deps {owner.send_torch('2.4.0')}")
    look = f"cat '{venv}/pip.conf' '{venv}/bin/activate'"
    before = owner.board.root(look).stdout
    site(owner.board, **variables, jetson_pytorch_venv=venv, jetson_pytorch_version="2.3.0")

    removed = uninstall(owner.board, **variables)
    assert owner.board.root(look).stdout == before
    assert owner.version_of(venv=f"'{venv}'") == "2.3.0"
    assert removed.left[f"{venv}/jetson/restore/previous"] == "it has your earlier torch 2.4.0"
    assert (
        exists(owner.board, VENV, "/var/lib/jetson", "/var/lib/edgeml-jetson", f"'{venv}/jetson/constraints.txt'") == []
    )


def test_an_environment_in_use_is_refused_before_any_change(direct_owner):
    owner, variables = direct_owner()
    moved = """sh -c 'cd /opt/jetson; exec pytorch/bin/python "$@"' sh"""
    for program in (f"{VENV}/bin/python", f"env PATH={VENV}/bin python3", f"env PYTHONPATH={SITE} python3", moved):
        code = "import os, time; os.chdir(os.sep); time.sleep(999)"
        owner.board.root(f"systemd-run --collect --unit=robot --uid=jetson {program} -c '{code}'; sleep 1")
        before = contents(owner.board)
        with pytest.raises(Refusal, match=rf"{VENV} is in use by python3? \(pid \d+, robot.service\)"):
            uninstall(owner.board, **variables)
        assert contents(owner.board) == before
        owner.board.root("systemctl stop robot")


def test_a_develop_install_and_the_extras_that_it_needs_stay_and_units_are_named(direct_owner):
    owner, variables = direct_owner()
    site(owner.board, **variables, jetson_pytorch_packages=["rover_core==1", "rover_arm", "rover_eye"])
    project, unit = "/home/jetson/core/rover_core.egg-info", "/home/jetson/.config/systemd/user/robot.service"
    owner.pip("uninstall --yes rover_core")
    owner.board.ssh(f"""echo 'Requires-Dist: rover_eye; extra == "eye"' >> {SITE}/rover_arm-1.dist-info/METADATA""")
    files = {f"{project}/PKG-INFO": "Name: rover_core\nVersion: 1\n", f"{project}/requires.txt": "rover_arm[eye]\n"}
    owner.board.write({**files, f"{SITE}/rover_core.egg-link": "/home/jetson/core\n.", unit: f"{STORAGE}/bin/python"})

    removed = uninstall(owner.board, "pytorch", **variables)
    assert "you installed rover-core there" in removed.left[VENV]
    assert len(exists(owner.board, f"{SITE}/rover_arm", f"{SITE}/rover_eye")) == 2
    assert f"{unit} names {STORAGE}" in " ".join(removed.said)


def test_a_slip_in_the_tags_does_not_pass(owner):
    assert "choose nothing to remove" in owner.run("uninstall.yml", "--tags=torch").failures["board"]
    assert "everything or nothing" in owner.run("drift.yml", "--skip-tags=always").failures["board"]


@pytest.mark.parametrize("kills", [2, pytest.param(25, marks=pytest.mark.slow)])
def test_a_whole_uninstall_can_be_cut_off(direct_owner, kills):
    owner, variables = direct_owner()
    count = uninstall(owner.board, **variables).things_done
    assert (
        exists(owner.board, "/opt/jetson", "/var/lib/*jetson*", "/etc/*jetson*", "/etc/*/*edgeml*", "/etc/ansible")
        == []
    )
    whole = {line for line in contents(owner.board) if "host" not in line and "machine-id" not in line}
    for point in (count * part // (kills + 1) for part in range(1, kills + 1)):
        owner, _ = direct_owner()
        with pytest.raises(CutOff):
            uninstall(owner.board, cut_at=point, **variables)
        uninstall(owner.board, **variables)
        assert whole == {line for line in contents(owner.board) if "host" not in line and "machine-id" not in line}, (
            point
        )
        owner.board.remove()
