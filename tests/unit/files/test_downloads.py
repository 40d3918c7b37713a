"""How files reach the store: from origins that misbehave, through mirrors and proxies, and onto a full disk."""

import hashlib
import json
import os
import random
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from ansible_collections.edgeml.jetson.plugins.module_utils._base.addresses import public_requirement, without_secrets
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.files import File
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store import download, sources

from simulator import run, write_tree
from simulator.origin import serve
from tools import addresses

BODY = b"PK" + random.Random(1).randbytes(200_000)
HASH = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def said():
    return []


@pytest.fixture
def pauses(monkeypatch):
    found = []
    monkeypatch.setattr(sources, "sleep", found.append)
    return found


@pytest.fixture
def get(tmp_path, said, pauses):
    """Obtains a file as a run with these variables would, and returns its bytes."""
    write_tree(tmp_path, {"a/file.tar": BODY})

    def call(*urls, sha256=None, name="file.tar", **variables):
        variables = {"cache_dir": str(tmp_path / "store"), "download_timeout": 1, "download_retries": 0, **variables}
        store = read_settings({f"jetson_{key}": value for key, value in variables.items()}).store()
        return store.path_of(
            store.obtain(File(name, urls, sha256), None, lambda _: {}, said.append)["sha256"]
        ).read_bytes()

    return call


@pytest.mark.parametrize("fault", ["cut", "stall", "trickle"])
def test_a_broken_transfer_is_resumed(get, origin, fault):
    origin.faults = [fault]
    assert get(f"{origin.url}/a/file.tar", download_retries=1) == BODY
    assert len(BODY) - 100 < origin.sent <= len(BODY)


def test_the_next_run_resumes_and_leaves_no_part(get, origin, said, tmp_path):
    origin.faults = ["cut"]
    with pytest.raises(Refusal, match="cut short at 100,001 of 200,002 bytes"):
        get(f"{origin.url}/a/file.tar")
    assert get(f"{origin.url}/a/file.tar") == BODY
    assert "file.tar: resuming after 100,001 bytes" in said
    assert list(tmp_path.glob("store/v1/work/*.part*")) == []


def test_a_transfer_that_makes_headway_uses_no_retry(get, origin, tmp_path):
    write_tree(tmp_path, {"big": BODY * 11})
    origin.faults = ["cut"]
    assert get(f"{origin.url}/big") == BODY * 11


@pytest.mark.parametrize("then", ["changed", "shorter", "whole"])
def test_a_part_is_never_joined_to_another_file(get, origin, tmp_path, then):
    origin.faults = ["cut", "whole" if then == "whole" else None]
    with pytest.raises(Refusal):
        get(f"{origin.url}/a/file.tar")
    new = {"changed": BODY[::-1], "shorter": b"PK", "whole": BODY}[then]
    write_tree(tmp_path, {"a/file.tar": new})
    assert get(f"{origin.url}/a/file.tar") == new


def test_another_address_carries_on_only_where_a_hash_can_tell(get, origin, tmp_path, said):
    write_tree(tmp_path, {"other": BODY[::-1]})
    good = f"{origin.url}/a/file.tar"
    assert get(f"{origin.url}/cut/other", good) == BODY
    assert get(f"{origin.url}/cut/other", good, sha256=HASH, cache_dir=str(tmp_path / "b")) == BODY
    assert said.count("file.tar: its pieces do not add up, so it is fetched whole") == 1
    origin.sent = 0
    assert get(f"{origin.url}/cut/a/file.tar", good, sha256=HASH, cache_dir=str(tmp_path / "c")) == BODY
    assert origin.sent == len(BODY)


def test_retries_back_off_and_skip_what_cannot_pass(get, origin, pauses):
    with pytest.raises(Refusal, match=r"absent - the server answered 404.*\n.*busy/x - the server answered 503"):
        get(f"{origin.url}/absent", f"{origin.url}/busy/x", download_retries=3)
    assert (origin.requests, pauses) == (["/absent", *["/busy/x"] * 4], [1, 2, 4])


def test_a_stall_fails_over_before_any_retry(get, origin, pauses):
    assert get(f"{origin.url}/stall/a/file.tar", f"{origin.url}/a/file.tar", download_retries=3) == BODY
    assert pauses == []


def test_those_who_waited_share_a_failure(get, origin):
    def attempt(_):
        with pytest.raises(Refusal, match="stalled for 1 seconds"):
            get(f"{origin.url}/stall/a/file.tar")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(attempt, range(4)))
    assert len(origin.requests) == 1
    attempt(None)
    assert len(origin.requests) == 2


def test_progress_is_reported(origin, tmp_path, monkeypatch, capsys):
    write_tree(tmp_path, {"file": BODY})
    monkeypatch.setattr(download, "PROGRESS_SECONDS", 0)
    order = download.Order(f"{origin.url}/file", "", str(tmp_path / "part"), 1 << 20, 5, False)
    assert download.download(order).problem is None
    progress, ending = map(json.loads, capsys.readouterr().out.splitlines()[-2:])
    assert progress["received"] == progress["total"] == len(BODY)
    assert ending == {"sha256": hashlib.sha256(BODY).hexdigest()}


def test_a_login_follows_a_redirect_only_on_its_own_server(get, origin, tmp_path):
    url = origin.url.replace("//", "//me:s3cret@") + "/moved/a/file.tar"
    get(url)
    assert origin.logins == ["Basic bWU6czNjcmV0"] * 2
    with serve(tmp_path) as other:
        origin.moved_to = other.url
        get(url, name="again")
    assert other.logins == [None]


def test_proxies_are_used(get, origin, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with serve(tmp_path) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert get(f"{origin.url}/a/file.tar") == BODY
        assert (proxy.requests, origin.requests) == ([f"{origin.url}/a/file.tar"], [])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        get(f"{origin.url}/a/file.tar", name="again")
    assert origin.requests == ["/a/file.tar"]


def test_certificates_are_checked(get, tmp_path, monkeypatch):
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key")
    names = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    run("openssl", "req", "-x509", *key, *names, "-out", "cert", cwd=tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serve(tmp_path, tls=tls) as server:
        with pytest.raises(Refusal, match=r"certificate verify failed.*controller's clock"):
            get(f"{server.url}/a/file.tar")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert get(f"{server.url}/a/file.tar") == BODY


@pytest.mark.parametrize("place", [f"v1/files/{HASH}", "a/file.tar", "file.tar"])
def test_a_mirror_comes_first_as_an_address_or_a_folder(get, origin, tmp_path, place):
    folder = write_tree(tmp_path / "mirror", {place: BODY})
    for number, mirror in enumerate([f"{origin.url}/mirror/", str(folder), folder.as_uri()]):
        assert get(f"{origin.url}/a/file.tar", sha256=HASH, mirror=mirror, cache_dir=f"{tmp_path}/{number}") == BODY
    assert "/a/file.tar" not in origin.requests


def test_a_mirror_that_is_down_or_wrong_is_passed_over(get, origin, tmp_path):
    write_tree(tmp_path, {"wrong/file.tar": "other"})
    assert get(f"{origin.url}/a/file.tar", sha256=HASH, mirror=[f"{origin.url}/busy", f"{origin.url}/wrong"]) == BODY
    assert [path.split("/")[1] for path in origin.requests] == ["busy", "wrong", "wrong", "wrong", "a"]


def test_a_mirror_that_is_not_mounted_is_passed_over_and_named(get, origin):
    with pytest.raises(Refusal, match="/no/such/folder - there is no such file"):
        get(f"{origin.url}/absent.tar", mirror="/no/such/folder")
    assert get(f"{origin.url}/a/file.tar", sha256=HASH, mirror="/no/such/folder") == BODY


def test_a_name_that_two_builds_share_is_not_taken_from_a_flat_mirror(get, origin, tmp_path):
    name = "torch-2.3.0-cp310-cp310-linux_aarch64.whl"
    assert get(f"{origin.url}/a/file.tar", name=name, mirror=str(write_tree(tmp_path / "m", {name: "other"}))) == BODY


def test_offline_asks_no_server(get, origin):
    offline = {"offline": True, "mirror": origin.url}
    with pytest.raises(Refusal, match=r"jetson_offline is set, and the store in .* lacks file\.tar"):
        get(f"{origin.url}/a/file.tar", **offline)
    assert origin.requests == []
    get(f"{origin.url}/a/file.tar")
    assert get(f"{origin.url}/a/file.tar", **offline) == BODY


@pytest.mark.parametrize("damage", ["", "[]", '{"sha256": "../../x"}'])
def test_a_damaged_pin_is_named_and_made_again(get, origin, tmp_path, said, damage):
    get(f"{origin.url}/a/file.tar")
    (pin,) = tmp_path.glob("store/v1/pins/*")
    pin.write_text(damage)
    assert get(f"{origin.url}/a/file.tar") == BODY
    assert any("recorded hash of file.tar is damaged" in line for line in said)
    assert json.loads(pin.read_text())["sha256"] == HASH


@pytest.mark.parametrize("login", ["", "me:s3cret@"])
def test_a_store_of_the_first_release_opens(get, origin, tmp_path, login):
    url = origin.url.replace("//", f"//{login}") + "/a/file.tar"
    key = hashlib.sha256(f"file.tar {(url,)}".encode()).hexdigest()
    pin = json.dumps({"filename": "file.tar", "sha256": HASH})
    write_tree(tmp_path / "store/v1", {f"files/{HASH}": BODY, f"pins/{key}.json": pin})
    assert (get(url), origin.requests) == (BODY, [])


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting needs root")
def test_a_full_disk_is_named_and_keeps_nothing(get, origin, tmp_path):
    disk, urls = tmp_path / "disk", (f"{origin.url}/a/file.tar", (tmp_path / "a/file.tar").as_uri())
    disk.mkdir()
    run("mount", "-t", "tmpfs", "-o", "size=128k", "tmpfs", disk)
    try:
        for way in ({}, {"mirror": str(tmp_path / "a")}):
            with pytest.raises(Refusal, match=f"The controller has too little space for {disk}"):
                get(*urls, cache_dir=str(disk), **way)
            assert sum(path.stat().st_size for path in disk.rglob("*") if path.is_file()) == 0
        run("mount", "-o", "remount,size=1m", disk)
        assert get(*urls, cache_dir=str(disk)) == BODY
    finally:
        run("umount", disk)


@pytest.mark.parametrize(
    "text",
    [
        "from https://me:s3cret@host/x",
        "'https://s3cret@host:8443/x?sig=s3cret'",
        "https://me:s3@cret@host/x",
        "https://me:s3/cret@host/x",
        "https://me:s3cret?#@host/x",
        "Max retries exceeded with url: /host/x?token=s3cret (Caused by",
    ],
)
def test_secrets_are_taken_out_of_text(text):
    assert "host" in without_secrets(text)
    assert "s3" not in without_secrets(text)


def test_other_text_is_left_alone():
    text = "Is it mounted? See https://host:8080/a.git@v1, git@host:a/b or and/or?"
    assert without_secrets(text) == text


def test_a_requirement_keeps_its_identity_without_its_secrets():
    line = 'a[b] @ git+https://me:s3cret@host/a.git@v1?key={}#subdirectory=c ; python_version > "3"'
    one, other = (public_requirement(line.format(key)) for key in ("s3cret", "s3cond"))
    assert one != other
    assert public_requirement(one) == one
    assert without_secrets(one) == 'a[b] @ git+https://host/a.git@v1 ; python_version > "3"'
    assert "s3" not in one
    assert "#subdirectory=c" in one


LONG = f"https://me:s3cret{'x' * 90}@host/a.whl"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("jetson_pytorch_packages", [LONG]),
        ("jetson_pytorch_packages", [{"a": LONG}]),
        ("jetson_pytorch_packages", ["a @ https://me:s3/cret@host/a.whl"]),
        ("jetson_mirror", f"{LONG}\nmore"),
        ("jetson_mirror", LONG.replace("https", "ftp")),
        ("jetson_mirror", "me:s3cret@host/wheels"),
        ("jetson_mirror", "https://me:s3/cret@host"),
        ("jetson_pytorch_wheels", {"torch": {"url": [[LONG]]}}),
        ("jetson_pytorch_wheels", {"torch": {"path": "torch-2-py3-none-any.whl"}, "constraints": [f"a @ {LONG}"]}),
    ],
)
def test_a_bad_value_is_refused_without_its_secret(name, value):
    with pytest.raises(Refusal, match=name) as refusal:
        read_settings({name: value})
    assert "s3" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("jetson_mirror", "files.example.com/wheels", "a folder on the controller"),
        ("jetson_offline", "maybe", "true or false"),
        ("jetson_download_timeout", 0, "from 1 to"),
        ("jetson_download_retries", "many", "from 0 to 100"),
        ("jetson_lock_file", "/", "which is a folder"),
        ("jetson_lock_update", "yes", "jetson_lock_file is not"),
        ("jetson_l4t_hold", "kernel", "true or false"),
    ],
)
def test_bad_values_name_their_variable(name, value, message):
    with pytest.raises(Refusal, match=f"{name}.*{message}"):
        read_settings({name: value})


def test_the_address_check(origin, tmp_path, capsys):
    write_tree(tmp_path, {"file": BODY})
    url, login = origin.url, origin.url.replace("//", "//me:s3cret@")

    def check(*files):
        write_tree(tmp_path, {"map.yml": yaml.safe_dump({"entries": [{"torch": file} for file in files]})})
        return addresses.main([str(tmp_path / "map.yml"), "--timeout=1"]), capsys.readouterr().out.splitlines()

    assert check({"urls": [f"{url}/file"]}, {"url": f"{url}/moved/file"}, {"index": True}) == (
        0,
        ["2 of 2 addresses answer. Not checked: hashes, and 1 files of the package index."],
    )
    status, lines = check({"urls": [f"{login}/gone", f"{url}/file"]}, {"urls": [f"{url}/html/file"]})
    assert (status, lines[:2]) == (
        1,
        [f"dead {url}/gone - the server answered 404 File not found", f"LOST {url}/html/file - it is an HTML page"],
    )
