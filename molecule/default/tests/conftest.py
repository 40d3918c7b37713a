import json
from dataclasses import dataclass

import pytest
import testinfra

from simulator import PROJECT, run
from simulator.__main__ import HOSTS
from simulator.board import KEY, SSH_OPTIONS, Board


@dataclass
class Expected:
    name: str
    torch: str
    cuda: str
    capability: str
    opencv: str
    numpy: str
    openblas: str | None


EXPECTED = [
    Expected("xavier", "2.1.0a0+41361538.nv23.06", "11.4", "7.2", "4.5.4", "1.23.5", "CORTEXA57"),
    Expected("orin", "2.5.0a0+872d972e41.nv24.08", "12.6", "8.7", "4.8.0", "1.26.4", None),
]


@pytest.fixture(params=EXPECTED, ids=lambda expected: expected.name)
def expected(request):
    return request.param


@pytest.fixture
def login_as(expected):
    def connect(user):
        address = HOSTS[expected.name]["ansible_host"]
        options = {"ssh_identity_file": str(KEY), "ssh_extra_args": " ".join(SSH_OPTIONS), "controlpersist": 0}
        return testinfra.get_host(f"ssh://{user}@{address}", **options)

    return connect


@pytest.fixture
def jetson(login_as):
    return login_as("jetson")


@pytest.fixture
def board(expected):
    return Board(expected.name)


@pytest.fixture(scope="session")
def requirements():
    return {"jetson_pytorch_requirements": str(PROJECT / "molecule/default/requirements.txt")}


@pytest.fixture
def rerun(expected, requirements):
    def site(*arguments):
        command = ("ansible-playbook", "site.yml", "-i", "inventories/simulated", "--limit", expected.name, *arguments)
        done = run(*command, "-e", json.dumps(requirements), cwd=PROJECT, input="")
        return " ".join((done.stdout + done.stderr).split())

    return site
