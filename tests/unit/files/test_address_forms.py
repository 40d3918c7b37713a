"""Addresses as people mistype them, and with the hash that an index puts at their end."""

import hashlib

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.edgeml.jetson.plugins.filter.resolve import resolve
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.private_python import VARIABLE, chosen_archive
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator import write_tree

WHEEL = "torch-2.8.0-cp310-cp310-linux_aarch64.whl"
ORIN = {"l4t": "36.4.3", "soc": "tegra234", "machine": "aarch64", "python": {"version": "3.10.12"}}
GOOD = {"path": WHEEL}
HASH, OTHER = (hashlib.sha256(word).hexdigest() for word in (b"right", b"other"))
SOURCE = {"name": "torchvision", "version": "0.18.0"}
FILES = {
    "wheel": lambda file: ("jetson_pytorch_wheels", {"torch": file}),
    "library": lambda file: ("jetson_pytorch_wheels", {"torch": GOOD, "libraries": [file]}),
    "extension": lambda file: ("jetson_pytorch_extensions", [file]),
    "source": lambda file: ("jetson_build_sources", [{**SOURCE, **file}]),
    "interpreter": lambda file: (VARIABLE, file),
}
PLACES = {
    **{f"{kind} url": lambda at, made=made: made({"url": at, "sha256": HASH}) for kind, made in FILES.items()},
    **{f"{kind} path": lambda at, made=made: made({"path": at}) for kind, made in FILES.items()},
    "second url": lambda at: FILES["wheel"]({"urls": [f"https://host/{WHEEL}", at]}),
    "mirror": lambda at: ("jetson_mirror", at),
    "package": lambda at: ("jetson_pytorch_packages", [f"lib @ {at}"]),
    "package without a name": lambda at: ("jetson_pytorch_packages", [at]),
    "constraint": lambda at: ("jetson_pytorch_wheels", {"torch": GOOD, "constraints": [f"lib @ {at}"]}),
    "build package": lambda at: FILES["extension"]({"path": "ops", "build_packages": [f"lib @ {at}"]}),
    "git": lambda at: FILES["extension"]({"git": at, "tag": "v1"}),
    "extension in a line": lambda at: FILES["extension"](at),
    "git in a line": lambda at: FILES["extension"](at.replace(WHEEL, "ops.git@v1")),
    "git in a line without a tag": lambda at: FILES["extension"](at.replace(WHEEL, "ops.git")),
    "interpreter in a line": lambda at: (VARIABLE, at),
    "a key": lambda at: FILES["wheel"]({at: None}),
    "a list too deep": lambda at: FILES["wheel"]({"url": [[at]]}),
    "two lines": lambda at: (VARIABLE, f"{at}\nmore"),
}
MISTYPED = [
    "https://me:zq1 zq2@host/{}",
    "https://me:zq1 zq2/zq3@host/{}",
    "https://me:zq1 ;zq2@host/{}",
    "https://me:zq1/zq2@host/{}",
    "https://me:zq1#zq2@host/{}",
    "https://me:zq1[zq2]@host/{}",
    "https://me@example.org:zq1/zq2@host/{}",
    "https:///me:zq1@host/{}",
    "https://me:zq1@one/a, https://me:zq2@two/{}",
    "me:zq1@host/{}",
    "me:zq1/zq2@host/{}",
    "me:zq1 zq2@host/{}",
    "zq1@host/{}",
    "//me:zq1@host/{}",
    "host/{}?token=zq1",
    "http:/me:zq1@host/{}",
    "http:/zq1@host/{}",
    "HTTPS:me:zq1@host/{}",
    "https//me:zq1@host/{}",
    "https: //me:zq1@host/{}",
    "https:\\\\me:zq1@host/{}",
    "<https://me:zq1@host/{}>",
]


def read(name, value):
    return chosen_archive(value) if name == VARIABLE else read_settings({name: value})


@pytest.mark.parametrize("place", PLACES)
def test_a_mistyped_address_is_refused_and_not_quoted(place):
    for form in MISTYPED:
        name, value = PLACES[place](form.format(WHEEL))
        with pytest.raises(Refusal, match=name) as refusal:
            pytest.fail(f"{form} gave {read(name, value)!r:.200}")
        assert "zq" not in str(refusal.value), form


def test_the_filter_quotes_none_either():
    for form in MISTYPED:
        for file in ({"url": form.format(WHEEL)}, {"path": form.format(WHEEL)}, {"url": [[form]]}):
            with pytest.raises(AnsibleFilterError) as refusal:
                resolve(ORIN, wheels=[{"torch": file}])
            assert "zq" not in str(refusal.value), form


@pytest.mark.parametrize(
    ("place", "address"),
    [
        ("wheel url", f"https://me%40example.org:a%20b%2F@host:8443/my wheels/{WHEEL}?key=a@b"),
        ("wheel url", f"http://[::1]:8080/{WHEEL}"),
        ("wheel url", f"file:/srv/{WHEEL}"),
        ("wheel path", f"/home/me@example.org/{WHEEL}"),
        ("wheel path", f"./wheels@2/{WHEEL}"),
        ("mirror", "/mnt/me@nas:wheels"),
        ("git", "git@host:team/ops.git"),
        ("git", "ssh://git@host:2222/team/ops.git"),
        ("extension in a line", "host:team/ops.git@v1"),
        ("extension in a line", "git+https://me:pw@host:8443/ops.git@release/1"),
        ("package", "git+ssh://git@host/ops.git@v1#subdirectory=a ; python_version > '3'"),
        ("package", "https://host ; python_version > '3'"),
        ("package", "file:///srv/lib-1-py3-none-any.whl"),
    ],
)
def test_sound_addresses_and_paths_are_taken(place, address):
    assert read(*PLACES[place](address)) != read_settings({})


def test_a_path_that_exists_is_taken_whatever_it_looks_like(tmp_path):
    write_tree(tmp_path, {f"wheels@2/{WHEEL}": ""})
    settings = read_settings({"jetson_pytorch_wheels": {"torch": {"path": f"wheels@2/{WHEEL}"}}}, [str(tmp_path)])
    assert settings.wheels.entries[0].torch.file.path == str(tmp_path / "wheels@2" / WHEEL)


def file_of(kind, given):
    found = read(*FILES[kind](given))
    return {
        "wheel": lambda: found.wheels.entries[0].torch.file,
        "library": lambda: found.wheels.entries[0].libraries[0],
        "extension": lambda: found.extensions[0].source,
        "source": lambda: found.source_places["torchvision", "0.18.0"],
        "interpreter": lambda: found,
    }[kind]()


@pytest.mark.parametrize("kind", FILES)
def test_the_hash_in_an_address_is_enforced(kind, tmp_path, origin):
    store = read_settings({"jetson_cache_dir": str(tmp_path / "store")}).store()
    file = file_of(kind, {"url": f"{origin.url}/{WHEEL}#sha256={HASH}"})
    write_tree(tmp_path, {WHEEL: "other"})
    with pytest.raises(Refusal, match="it has the wrong hash"):
        store.obtain(file, None, lambda _: {}, print)
    write_tree(tmp_path, {WHEEL: "right"})
    assert store.obtain(file, None, lambda _: {}, print) == {"sha256": HASH}


@pytest.mark.parametrize("ending", ["#sha256={}", "?key=1#sha256={}", "#egg=torch&sha256={}", "#SHA256={}&md5=0"])
def test_resolve_returns_it(ending):
    for key in ({}, {"sha256": HASH}):
        entry = {"torch": {"url": f"https://host/{WHEEL}{ending.format(HASH.upper())}", **key}}
        assert resolve(ORIN, "2.8", [entry])["torch"]["sha256"] == HASH


def test_it_counts_in_the_forms_of_one_line():
    assert chosen_archive(f"https://host/python.tar.gz#sha256={HASH}").sha256 == HASH
    assert file_of("extension", f"https://host/ops.tar.gz#sha256={HASH}").sha256 == HASH
    source = file_of("extension", f"git+https://host/ops.git@v1#sha256={HASH}")
    assert (source.git, source.tag, source.sha256) == ("https://host/ops.git", "v1", HASH)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"url": f"https://host/{WHEEL}#sha256={HASH}", "sha256": OTHER}, "disagree"),
        ({"urls": [f"https://a/{WHEEL}#sha256={HASH}", f"https://b/{WHEEL}#sha256={OTHER}"]}, "disagree"),
        ({"url": f"https://host/{WHEEL}#sha256={HASH[:40]}"}, "not 64 hexadecimal"),
        ({"url": f"https://host/{WHEEL}#sha256="}, "not 64 hexadecimal"),
        ({"url": f"https://host/{WHEEL}#md5={HASH[:32]}"}, "would not be checked"),
    ],
)
def test_a_hash_that_cannot_count_is_refused(kind, given, message):
    with pytest.raises(Refusal, match=message):
        file_of(kind, given)


@pytest.mark.parametrize("value", ["https://host/wheels  # ours", "https://host/wheels ; ours", "/srv/wheels # ours"])
def test_a_comment_from_an_ini_file_is_not_taken_for_part_of_a_mirror(value):
    with pytest.raises(Refusal, match="Give that a line of its own"):
        read_settings({"jetson_mirror": value})
