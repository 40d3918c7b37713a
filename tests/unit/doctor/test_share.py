import json
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.root import Root
from ansible_collections.edgeml.jetson.plugins.module_utils._doctor.anonymous import Anonymiser, own_names
from ansible_collections.edgeml.jetson.plugins.module_utils._doctor.capture import Capture
from ansible_collections.edgeml.jetson.plugins.module_utils._doctor.share import FORMAT, board_part
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.detect import Live, detect

from simulator import write_tree
from tests.support.doctor import dpkg, replay
from tests.unit.board.test_detect import CAPTURES, ORIN, board_of

SHARED = sorted(Path(__file__).parents[1].glob("data/shared/*.json"))
NAMES = {"zelda": "USER", "Al": "USER", "rover-seven": "HOST", "1423025067891": "SERIAL"}
USUAL_NAMES = dict.fromkeys(["nvidia", "jetson", "jetson-nano", "ubuntu", "orin", "tegra-ubuntu", ""], "USER")


def shared(folder, names=USUAL_NAMES, live=None):
    return json.dumps(board_part(Capture(str(folder)), live, Anonymiser(names)))


@pytest.mark.parametrize("path", SHARED, ids=lambda path: path.stem)
def test_a_shared_board(path, tmp_path):
    """Any file of jetson-doctor share in that folder is a test. Where its facts are wrong, correct them there."""
    text = path.read_text()
    assert json.loads(text)["format"] == FORMAT
    replayed, facts = replay(text, tmp_path), json.loads(text)["facts"]
    assert {key: replayed[key] for key in facts} == facts  # An older doctor knew fewer.


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["id"])
def test_every_known_board_replays_to_the_same_facts(capture, tmp_path):
    board = board_of(capture, tmp_path / "board")
    text = shared(board)
    assert replay(text, tmp_path / "replayed") == json.loads(text)["facts"] == detect(str(board))


def test_names_in_a_boards_files_are_gone_and_its_links_and_toolkits_replay(tmp_path):
    files = {
        "/etc/nv_tegra_release": ORIN["/etc/nv_tegra_release"] + "# built by secret-one\n",
        "/etc/nv_boot_control.conf": "TNSPEC 3767-300-0005-K.2-1-1-secret-two-\nSERIAL secret-three\n",
        "/etc/dgx-release": "DGX_SERIAL_NUMBER=secret-four\n",
        "/proc/device-tree": Path("/sys/firmware/devicetree/base"),
        "/sys/firmware/devicetree/base/model": "Zelda's Rover-Seven 1423025067891\0",
        "/sys/firmware/devicetree/base/compatible": ORIN["/proc/device-tree/compatible"],
        "/proc/meminfo": "MemTotal:        7802736 kB\nMemFree: 1 kB\n",
        "/usr/bin/python3": "",
        "/usr/local/cuda": Path("/home/secret-five/cuda"),
        "/home/secret-five/cuda/bin/nvcc": "secret-six",
        "/home/secret-five/cuda/version.json": '{"cuda": {"version": "12.6.11"}, "libcublas": {"version": "1.2.3.4"}}',
        "/usr/local/cuda-12.9/targets/sbsa-linux/lib/libcudart.so.12": "",
        "/usr/local/cuda-11.4/empty/file": "",
        "/usr/include/aarch64-linux-gnu/NvInferVersion.h": "".join(
            f"#define TRT_{part}_ENTERPRISE {number}\n#define NV_TENSORRT_{part} TRT_{part}_ENTERPRISE // secret\n"
            for part, number in (("MAJOR", 10), ("MINOR", 13), ("PATCH", 3))
        ),
        **dpkg({"secret-robot": "1", "libcudnn9-cuda-12": "9.3.0.75-1", "nvidia-l4t-core": "36.4.3-1+zelda"}),
    }
    text = shared(write_tree(tmp_path / "board", files), NAMES, Live("aarch64", "3.10.12", "8.7", None))
    assert [word for word in ("secret", "zelda", "rover-seven", "1423025067891") if word in text.lower()] == []
    facts = replay(text, tmp_path / "replayed")
    assert facts == json.loads(text)["facts"]
    assert (facts["cuda"]["toolkits"], facts["cudnn"], facts["tensorrt"]) == (["12.6", "12.9"], "9.3.0", "10.13.3")
    assert (facts["gpu"]["source"], len(facts["warnings"])) == ("driver", 1)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("ZELDA cannot open /dev/nvmap", "USER cannot open /dev/nvmap"),
        ("/opt/zeldas_robot/x and zelda_arm", "/opt/USERs_robot/x and USER_arm"),
        ("Al failed to allocate", "USER failed to allocate"),
        ("/home/other/.local/lib, /media/other/ssd", "/home/USER/.local/lib, /media/USER/ssd"),
        ("no route to 192.168.55.1:22.", "no route to ADDRESS:22."),
        ("fe80::4ab0:2dff:fe2f:1 or 48:b0:2d:2f:00:01", "ADDRESS or ADDRESS"),
        ("rtsp://me:pw@camera/live and me@mail.example", "ADDRESS and ADDRESS"),
        ("Pool(host='camera', port=80) nas.office.lan", "Pool(host='HOST', port=80) ADDRESS"),
        ("camera serial number: AB12345 not found", "camera serial number: SERIAL not found"),
        ("/dev/serial/by-id/usb-FTDI_A50285BI-if00", "/dev/serial/by-id/SERIAL"),
        ("(rtsp://me:Se)cret9@cam1/live) or RTSP://me:pw!@cam2/live", "(ADDRESS) or ADDRESS"),
        ("/mnt/nvme/home/carol/z and /opt/al2/venv", "/mnt/nvme/home/USER/z and /opt/USER2/venv"),
        ("addr:fe80::1ff:fe23:4567:890a enx48b02d3a1b2c 48b0.2d3a.1b2c", "addr:ADDRESS ADDRESS ADDRESS"),
        (
            "SN: 142, S/N 143, serial_number=144 {'serial': '145'}",
            "SN: SERIAL, S/N SERIAL, serial_number=SERIAL {'serial': 'SERIAL'}",
        ),
        ("cam.acme.io nas.acme.de nas.fritz.box", "ADDRESS ADDRESS ADDRESS"),
        ("password=hunter2 HF_TOKEN: hf_abc", "password=SECRET HF_TOKEN: SECRET"),
        ("GPU-0a1b2c3d-0000-1111-2222-333344445555 on rover-seven", "GPU-SERIAL on HOST"),
    ],
)
def test_what_points_to_someone_is_replaced(text, left):
    assert Anonymiser(NAMES).text(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "libcublas.so.12.6.4.1: undefined symbol: _ZN3c104cuda9SetDeviceEi",
        "operator torchvision::nms does not exist at 11:33:43 in torchvision.io",
        "torch 2.5.0a0+872d972e41.nv24.08 in /opt/jetson/pytorch, on an NVIDIA Jetson Nano",
        "the serial port is busy",
        "tensorrt 8.5.2.2, nvidia-cudnn-cu12 9.1.0.70 and opencv-python==4.10.0.84 in self.net, 10.3.0.300",
    ],
)
def test_what_a_maintainer_needs_stays(text):
    assert Anonymiser({**NAMES, **USUAL_NAMES}).text(text) == text
    assert Anonymiser(NAMES).values({"version": "4.10.0.84"}) == {"version": "4.10.0.84"}
    assert Anonymiser({}).values({"version": "1+me@10.9.8.7 /home/me"}) == {"version": "ADDRESS /home/USER"}


def test_a_boards_own_names_are_found(tmp_path):
    files = {
        "/etc/hostname": "rover-seven.office.lan\n",
        "/etc/hosts": "10.0.0.2 base-station # a comment\n",
        "/proc/device-tree/serial-number": "1423025067891\0",
        "/sys/block/nvme0n1/device/serial": "S4EWNX0R1234  \n",
    }
    names = own_names(Root(str(write_tree(tmp_path, files))))
    expected = {"rover-seven": "HOST", "base-station": "HOST", "1423025067891": "SERIAL", "S4EWNX0R1234": "SERIAL"}
    assert expected.items() <= names.items()


def test_docker_and_a_pending_mode_replay_without_the_rest_of_dockers_settings(tmp_path):
    files = {
        "/usr/bin/dockerd": "",
        "/etc/docker/daemon.json": '{"default-runtime": "nvidia", "proxies": {"http-proxy": "secret-one"}}',
        "/run/docker.pid": "7",
        "/proc/7/comm": "dockerd\n",
        "/etc/nvpmodel.conf": Path("nvpmodel/a.conf"),
        "/etc/nvpmodel/a.conf": "# secret-two\n< POWER_MODEL ID=0 NAME=15W >\n< POWER_MODEL ID=1 NAME=7W >\n",
        "/var/lib/nvpmodel/status": "pmode:0001",
        "/run/edgeml-jetson-power": "format=1 in_force=0 pending=1\n",
    }
    text = shared(write_tree(tmp_path / "board", {**ORIN, **files}))
    facts = replay(text, tmp_path / "replayed")
    assert (facts, "secret" in text) == (json.loads(text)["facts"], False)
    assert (facts["docker"]["is_running"], facts["docker"]["default_runtime"]) == (True, "nvidia")
    assert facts["power"] == {"mode": "15W", "pending_mode": "7W", "modes": ["15W", "7W"]}
