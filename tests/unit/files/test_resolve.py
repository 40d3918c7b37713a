import re
from urllib.parse import urlsplit

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.edgeml.jetson.plugins.filter.resolve import resolve
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.l4t import JETPACKS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.entries import shipped_entries, shipped_map

LINES = {
    32: ("tegra210", "3.6.9"),
    34: ("tegra194", "3.8.10"),
    35: ("tegra194", "3.8.10"),
    36: ("tegra234", "3.10.12"),
    38: ("tegra264", "3.12.3"),
    39: ("tegra234", "3.12.3"),
}
OWN = {"torch": {"urls": ["https://wheels.example/torch-2.6.0%2Bown-cp310-cp310-linux_aarch64.whl"]}}


def board(l4t, python=None, **facts):
    soc, stock_python = LINES.get(int(l4t[:2]), LINES[39])
    return {"l4t": l4t, "soc": soc, "machine": "aarch64", "python": {"version": python or stock_python}, **facts}


@pytest.mark.parametrize(
    ("l4t", "torch", "torchvision", "source"),
    [
        ("32.1.0", "1.4.0", "0.5.0", "build"),
        ("32.4.2", "1.4.0", "0.5.0", "build"),
        ("32.4.3", "1.10.0", "0.11.1", "build"),
        ("32.7.9", "1.10.0", "0.11.1", "build"),
        ("34.1.1", "1.11.0", "0.12.0", "build"),
        ("35.1.0", "1.13.0a0+d0d6b1f2.nv22.10", "0.14.1", "build"),
        ("35.2.1", "2.1.0a0+41361538.nv23.06", "0.16.2+c6f3977", "wheel"),
        ("35.6.10", "2.1.0a0+41361538.nv23.06", "0.16.2+c6f3977", "wheel"),
        ("36.3.0", "2.3.0", "0.18.0a0+6043bc2", "wheel"),
        ("36.4.0", "2.5.0a0+872d972e41.nv24.08", "0.20.0a0+afc54f7", "wheel"),
        ("38.4.0", "2.11.0", "0.26.0", "wheel"),
        ("39.2.7", "2.13.0+cu132", "0.28.0+cu132", "wheel"),
    ],
)
def test_defaults(l4t, torch, torchvision, source):
    plan = resolve(board(l4t))
    assert (plan["torch"]["version"], plan["torch"]["source"]) == (torch, "wheel")
    assert (plan["torchvision"]["version"], plan["torchvision"]["source"]) == (torchvision, source)


@pytest.mark.parametrize("l4t", [l4t for l4t in JETPACKS if int(l4t[:2]) in LINES])
def test_every_release_has_a_default(l4t):
    assert resolve(board(l4t))["reason"] == "the default"


def test_one_file_name_means_different_builds_on_different_releases():
    early, preview = resolve(board("32.3.1")), resolve(board("32.4.2"))
    assert early["torch"]["filename"] == preview["torch"]["filename"]
    assert early["torch"]["urls"] != preview["torch"]["urls"]
    assert (early["torch"]["sha256"], early["cuda"], preview["cuda"]) == (None, "10.0", "10.2")
    assert resolve(board("36.3.0"), "2.3")["cuda"] == "12.2"


def test_thor_takes_hashed_wheels_from_the_index():
    torch = resolve(board("38.2.0"))["torch"]
    assert (torch["index"], torch["urls"], torch["sha256"][:12]) == (True, [], "f99924682ef0")


@pytest.mark.parametrize("version", ["v2.1", "V2.1", "2.1", " 2.1.0 ", "==2.1.0", "2.1.0a0", "2.1.0a0+41361538.nv23.6"])
def test_spellings_of_a_version(version):
    assert resolve(board("35.4.1"), version)["torch"]["version"] == "2.1.0a0+41361538.nv23.06"


@pytest.mark.parametrize(
    ("l4t", "version", "found"),
    [
        ("36.4.3", "2.10", "2.10.0"),
        ("36.4.3", "2.5.0a0+872d972e41.nv24.08.17622132", "2.5.0a0+872d972e41.nv24.08"),
        ("32.3.1", "1.0", "1.0.0a0+bb15580"),
        ("32.3.1", "1.1", "1.1.0"),
        ("32.7.1", "1.6", "1.6.0"),
        ("35.3.1", "2.0", "2.0.0+nv23.05"),
        ("38.2.0", "2.13", "2.13.0+cu130"),
        ("39.2.0", "2.13.0+cu130", "2.13.0+cu130"),
    ],
)
def test_choices(l4t, version, found):
    assert resolve(board(l4t), version)["torch"]["version"] == found


def test_the_python_decides_on_a_nano():
    assert resolve(board("32.7.6", "3.8.10"))["torchvision"]["source"] == "wheel"
    assert "numpy!=1.19.5" in resolve(board("32.7.6"))["constraints"]


@pytest.mark.parametrize(
    ("facts", "version", "message"),
    [
        (board("36.4.3"), 2.1, "float 2.1.*v2.1 or 2.1.0"),
        (board("36.4.3"), "newest", "not a version"),
        (board("36.4.3"), True, "must be text"),
        (board("36.4.3"), "2" * 5000, "limit is 4096"),
        (board("36.4.3"), "2.1", "No torch 2.1 wheel.*there is: 2.11.0, 2.10.0"),
        (board("36.4.3", "3.9.1"), None, r"for Python 3.10, not 3.9.*2.10.0 \(Python 3.10\)"),
        (board("36.4.3", machine="x86_64"), None, "for the CPU aarch64, not x86_64"),
        (board("38.2.0", soc="tegra234"), None, "38 .Thor."),
        (board("40.1.0"), None, "The map covers"),
        (board("28.2.1"), None, "The map covers"),
        ({**board("36.4.3"), "l4t": None}, None, "l4t is unknown"),
        (board("36.4.3", is_jetson=False), None, "not a Jetson"),
        ("36.4.3", None, "takes ansible_facts.jetson"),
    ],
)
def test_refusals(facts, version, message):
    with pytest.raises(AnsibleFilterError, match=message):
        resolve(facts, version)


def test_own_entries_win_where_they_fit():
    plan = resolve(board("36.4.3"), wheels=[OWN])
    assert (plan["torch"]["version"], plan["torchvision"], plan["reason"]) == ("2.6.0+own", None, "your entry")
    assert resolve(board("36.4.3"), "2.10", [OWN])["torch"]["version"] == "2.10.0"
    assert resolve(board("36.4.3"), wheels={**OWN, "socs": "tegra194"})["reason"] == "the default"
    assert "is for Python 3.10, not 3.8" in resolve(board("35.4.1"), wheels=[OWN])["notes"][-1]
    with pytest.raises(AnsibleFilterError, match=r"is for Python 3\.10, not 3\.8"):
        resolve(board("35.4.1"), wheels=[{**OWN, "l4t": "R35"}])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({}, r"wheels\[0\].torch must be a mapping"),
        ({**OWN, "touchvision": {}}, "unknown key 'touchvision'"),
        ({**OWN, "l4t": 36.4}, "float"),
        ({**OWN, "l4t": "after 36"}, "Write a range"),
        ({**OWN, "cuda": 12.6}, "float"),
        ({**OWN, "socs": ["orin"]}, "Name chips"),
        ({**OWN, "apt": ["-oAPT::Get::Assume-Yes"]}, "not an apt package name"),
        ({**OWN, "apt": ["sudo-"]}, "not an apt package name"),
        ({**OWN, "constraints": ["--index-url x"]}, "not a requirement"),
        ({"torch": {"filename": "torch-2.0-py3-none-any.whl"}}, "where to get"),
        ({"torch": {"url": "https://box.example/abc.whl"}}, "not a wheel's name"),
        ({"torch": {"path": "numpy-2.0-py3-none-any.whl"}}, "not a wheel of torch"),
        ({"torch": {**OWN["torch"], "filename": "../torch-2.0-py3-none-any.whl"}}, "without any folder"),
        ({"torch": {**OWN["torch"], "sha256": "abc"}}, "64 hexadecimal"),
    ],
)
def test_bad_entries(entry, message):
    with pytest.raises(AnsibleFilterError, match=message):
        resolve(board("36.4.3"), wheels=[entry])


def test_the_map_is_sound():
    assert all(entry["source"] for entry in shipped_map()["entries"])
    for entry in shipped_entries():
        assert entry.torchvision_tag
        assert entry.torch.name.python.startswith("3.")
        for file in [*(wheel.file for wheel in entry.wheels), *entry.libraries]:
            assert file.urls or (file.index and file.sha256)
            for url in map(urlsplit, file.urls):
                assert url.scheme == "https"
                assert url.hostname not in ("pypi.jetson-ai-lab.dev", "jetson.webredirect.org")
                # That index puts the start of the hash in the address.
                if file.sha256 and (prefix := re.search(r"/\+f/(\w+)/(\w+)/", url.path)):
                    assert file.sha256.startswith(prefix[1] + prefix[2])
