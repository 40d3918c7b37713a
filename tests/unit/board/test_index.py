"""Whether pip has a source, against servers and closed ports on this machine."""

import datetime
import getpass
import ipaddress
import os
import socket
import ssl
import sys

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.network_faults import network_advice
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.index import index_problem
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.pip_settings import pip_settings
from ansible_collections.edgeml.jetson.plugins.module_utils._process.account import Account
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from simulator import BUILD, run, write_tree
from simulator.origin import serve


@pytest.fixture
def account(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("PIP_", "XDG_")) or name.lower().endswith(("_proxy", "_ca_bundle")):
            monkeypatch.delenv(name)
    account = Account(getpass.getuser())
    account.home = str(tmp_path)
    return account


@pytest.fixture
def problem(account, monkeypatch):
    def ask(python=sys.executable, seconds=1, **variables):
        with monkeypatch.context() as patch:
            for name, value in {"PIP_CONFIG_FILE": os.devnull, **variables}.items():
                patch.setenv(name, str(value))
            return index_problem(str(python), account, seconds)

    return ask


@pytest.fixture
def closed():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unheard.getsockname()[1]}"


def certified(folder, first_year, last_year):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=index")
    dates = (datetime.datetime(year, 1, 1) for year in (first_year, last_year))
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    certificate = builder.add_extension(x509.SubjectAlternativeName([address]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_tree(folder, {"cert.pem": certificate.public_bytes(pem), "key.pem": private})
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


def test_one_source_that_answers_is_enough(problem, origin, closed, tmp_path):
    dead = {"PIP_INDEX_URL": f"http://{closed}/simple"}
    assert problem(seconds=30, PIP_INDEX_URL=f"{origin.url}/simple") is None
    assert origin.requests == ["/simple/pip/"]
    assert problem(seconds=30, **dead, PIP_EXTRA_INDEX_URL=f"http://{closed} {origin.url}") is None
    assert problem(**dead, PIP_FIND_LINKS=tmp_path.as_uri()) is None
    assert "Nothing listens there" in problem(**dead, PIP_FIND_LINKS=tmp_path / "absent")
    assert "name no index" in problem(PIP_INDEX_URL=origin.url, PIP_NO_INDEX="yes")


def test_a_passing_fault_is_waited_out_and_a_lasting_one_is_named(problem, origin):
    origin.faults = ["busy"]
    assert problem(seconds=30, PIP_INDEX_URL=origin.url) is None
    assert "HTTP 503" in problem(PIP_INDEX_URL=f"{origin.url}/busy")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "No answer came" in problem(PIP_INDEX_URL=f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_no_secret_is_shown_or_sent(problem, origin, closed):
    said = problem(PIP_INDEX_URL=f"https://me:secret@{closed}/secret?secret", PIP_PROXY=f"me:secret@{closed}")
    assert f"https://{closed} through the proxy http://{closed}" in said
    assert "secret" not in said
    assert problem(seconds=30, PIP_INDEX_URL=origin.url.replace("://", "://me:secret@")) is None
    assert origin.logins == [None]


def test_proxies_are_used_as_pip_uses_them(problem, origin, closed):
    assert problem(seconds=30, PIP_INDEX_URL=f"http://{closed}", http_proxy=origin.url) is None
    assert origin.requests == [f"http://{closed}/pip/"]
    behind = {"PIP_INDEX_URL": origin.url, "http_proxy": f"http://{closed}"}
    assert "through the proxy" in problem(**behind)
    assert problem(seconds=30, **behind, no_proxy="localhost, 127.0.0.0/8") is None
    assert problem(PIP_INDEX_URL=f"http://{closed}", all_proxy=f"socks5://{closed}") is None


@pytest.mark.parametrize("python", [sys.executable, BUILD / "python/3.6/bin/python3"], ids=["new", "3.6"])
@pytest.mark.parametrize("years", [(2090, 2091), (1999, 2001)], ids=["behind", "ahead"])
def test_a_certificate_of_another_time_names_the_clock(problem, tmp_path, python, years):
    with serve(tmp_path, tls=certified(tmp_path, *years)) as server:
        for trust in ({}, {"PIP_CERT": tmp_path / "cert.pem"}):
            assert "The board's clock says" in problem(python, PIP_INDEX_URL=server.url, **trust)
        assert problem(python, 30, PIP_INDEX_URL=server.url, PIP_TRUSTED_HOST="127.0.0.1") is None


def test_an_authority_is_judged_only_where_the_settings_name_one(problem, tmp_path):
    certified(tmp_path / "other", 2020, 2090)
    with serve(tmp_path, tls=certified(tmp_path, 2020, 2090)) as server:
        assert problem(seconds=30, PIP_INDEX_URL=server.url) is None
        assert problem(seconds=30, PIP_INDEX_URL=server.url, PIP_CERT="~/cert.pem") is None
        assert "CERTIFICATE_VERIFY_FAILED" in problem(PIP_INDEX_URL=server.url, PIP_CERT="~/other/cert.pem")


@pytest.mark.parametrize("named", [False, True])
def test_the_settings_are_those_that_pip_reads(account, tmp_path, monkeypatch, named):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    keys = ["index-url", "extra-index-url", "find-links", "proxy", "trusted-host"]
    places = ["xdg/pip/pip.conf", ".pip/pip.conf", ".config/pip/pip.conf", "env/pip.conf", "named.conf"]
    for number, place in enumerate(places):
        write_tree(tmp_path, {place: "[global]\n" + "".join(f"{key} = {place}\n" for key in keys[number:])})
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "xdg"))
    if named:
        monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "named.conf"))
    python, (pip,) = tmp_path / "env/bin/python", BUILD.glob("venv/tools/lib/*/site-packages/pip")
    listed = run(python, pip, "config", "list", env=account.environment()).stdout

    settings = pip_settings(str(python), account)

    assert "global.proxy='env/pip.conf'" in listed
    assert [key for key in keys if f"global.{key}={settings[key]!r}" not in listed] == []


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("[Errno 101] Network is unreachable", "no route"),
        ("[Errno -3] Temporary failure in name resolution", "cannot look that name up"),
        ("Temporary failure resolving 'ports.ubuntu.com'", "cannot look that name up"),
    ],
)
def test_a_board_on_the_usb_link_alone_is_told_so(said, advice):
    assert advice in network_advice(said)
