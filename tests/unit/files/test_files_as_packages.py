import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

LISTS = """
    requirements.txt requirements-jetson.txt Requirements.TXT deps.txt requirements.in requirements.lock requirements
    requirements.jetson dev-requirements.yml pyproject.toml environment.yml setup.py Pipfile files/requirements.txt
    ./requirements.txt /srv/app ~/requirements.txt files\\requirements.txt . -rrequirements.txt --requirement=deps
    timm,requirements.txt timm,./app
""".split()  # noqa: SIM905


def packages(value):
    return read_settings({"jetson_pytorch_packages": value}).packages


@pytest.mark.parametrize("line", [*LISTS, "-r requirements.txt", "-r https://host/deps.txt", "-e .", "timm, -r deps"])
def test_a_file_is_refused_with_what_to_write(line):
    with pytest.raises(Refusal, match=r"jetson_pytorch_packages .* write the packages themselves"):
        packages(line)


@pytest.mark.parametrize("line", ["lib-1.0-py3-none-any.whl", "lib.tar.gz", "dist/lib.zip", "https://host/lib.git"])
def test_a_wheel_is_refused_with_the_form_that_takes_an_address(line):
    with pytest.raises(Refusal, match="NAME @ file:///FOLDER/FILE"):
        packages([line])


def test_packages_with_dots_or_like_words_in_their_names_are_taken():
    names = ["ruamel.yaml", "ruamel.yaml.clib", "discord.py", "zope.interface", "backports.lzma", "pdfminer.six"]
    names += ["zc.lockfile", "jaraco.text", "oslo.config", "requirements-parser", "ruamel.yaml==0.18.6"]
    assert packages(names) == names


def test_a_bound_says_that_a_package_is_meant():
    assert packages("notes.txt>=0") == ["notes.txt>=0"]
