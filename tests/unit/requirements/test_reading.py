"""Requirements as people have them."""

import json
import tarfile
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._requirements.grammar import MAX_FILE_BYTES
from ansible_collections.edgeml.jetson.plugins.plugin_utils._requirements.reading import MAX_LINES
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.packing import pack_folder

from simulator import BUILD, run, write_tree

HASH = "sha256:" + "ab" * 32
APPLICATION = """\
# torch and OpenCV come with the board, so they are not listed. Café ☕

# Detection
ultralytics>=8.1
numpy>=1.23  # cv2 needs it

# Sound
sounddevice>=0.4
"""
THREE = ["ultralytics>=8.1", "numpy>=1.23", "sounddevice>=0.4"]
RICH = f"""\
--extra-index-url https://wheels.example/simple
-r base/more.txt
-c bounds.txt
requests [socks, security] >= 2.8.1 , == 2.8.* ; python_version < "3.13"
timm==1.0.9 \\
    --hash={HASH} \\
    --hash={HASH.replace("ab", "cd")}
    # via -r requirements.in
lib @ https://files.example/lib-1.0.tar.gz#sha256={"ab" * 32}  # not the hash's #
git+https://git.example/team/arm.git@v2#egg=arm
-e git+https://git.example/team/leg.git#egg=leg[fast]
https://files.example/eye-2.0-py3-none-any.whl ; platform_machine == "aarch64"
Sci_Py (>=1.10)
"""
OTHERS = {"base/more.txt": "pyyaml\n-r ../requirements.txt\n", "bounds.txt": "pillow<11\n"}
AS_PIP_READS = """
import json, sys
from pip._internal.network.session import PipSession
from pip._internal.req import parse_requirements
from pip._internal.req.constructors import install_req_from_parsed_requirement as made
found = [(made(each), each) for each in parse_requirements(sys.argv[1], PipSession())]
print(json.dumps([
    [one.name.lower().replace("_", "-"), sorted(one.extras), str(one.markers), each.constraint, sorted(one.hash_options.get("sha256", []))]
    for one, each in found
]))
"""  # noqa: E501
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252", "replace"),
    "no last newline": lambda text: text.rstrip().encode(),
    "spaces at the ends": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: text.replace("\n", "\n\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "two joined files": lambda text: "# first\n".encode("utf-8-sig") + text.encode("utf-8-sig"),
}


@pytest.fixture
def listing(tmp_path, monkeypatch):
    monkeypatch.chdir("/")

    def read(files=None, **variables):
        write_tree(tmp_path, files or {})
        given = {f"jetson_pytorch_{name}": value for name, value in variables.items()}
        return read_settings(given or {"jetson_pytorch_requirements": "requirements.txt"}, [str(tmp_path)]).listing

    return read


def texts(found):
    return [line.text for line in found.lines]


def test_a_file_its_text_and_its_lines_are_the_same(listing):
    assert texts(listing({"requirements.txt": APPLICATION})) == THREE
    for packages in (APPLICATION, APPLICATION.splitlines(), "-r requirements.txt", ", ".join(THREE)):
        assert texts(listing(packages=packages)) == THREE
    assert [line.is_from_file for line in listing(packages=["-r requirements.txt", "timm"]).lines] == [True] * 3 + [
        False
    ]


@pytest.mark.parametrize(("value", "lines"), [("a[x,y], b >=1, <2", ["a[x,y]", "b<2,>=1"]), ("['a', 'b']", ["a", "b"])])
def test_the_variable_as_an_ini_file_leaves_it(listing, value, lines):
    assert texts(listing(packages=value)) == lines


def test_it_reads_what_pip_reads(listing, tmp_path):
    found = listing({"requirements.txt": RICH, **OTHERS})
    write_tree(tmp_path, {"base/more.txt": "pyyaml\n"})  # pip cannot bear the circle.
    by_pip = json.loads(run(BUILD / "venv/tools/bin/python", "-c", AS_PIP_READS, tmp_path / "requirements.txt").stdout)
    ours = [
        [
            one.name,
            sorted(one.requirement.extras),
            str(one.requirement.marker),
            one.is_constraint,
            [h[7:] for h in one.hashes],
        ]
        for one in found.lines
    ]
    assert ours == by_pip
    assert found.options == ["--extra-index-url https://wheels.example/simple"]
    assert f"lib @ https://files.example/lib-1.0.tar.gz#sha256={'ab' * 32}" in texts(found)
    assert [line.where for line in found.lines[:4]] == [
        *("base/more.txt, line 1", "bounds.txt, line 1", "requirements.txt, line 4", "requirements.txt, line 5")
    ]


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_makes_no_difference(listing, way):
    def read(text):
        found = listing({"requirements.txt": text, **OTHERS})
        return [(line.text, line.hashes, line.is_constraint) for line in found.lines], found.options

    assert read(SAVED[way](APPLICATION + RICH)) == read(APPLICATION + RICH)


def test_wheels_and_folders_lie_beside_the_file_and_a_file_address_on_the_board(listing, tmp_path):
    wheel = "own-1.0-py3-none-any.whl"
    lines = [f".\\wheels\\{wheel}", "-e ./arm[fast]", "dist/leg-2.tar.gz", ".", "eye @ file:///srv/eye", "-f wheels"]
    files = dict.fromkeys([f"wheels/{wheel}", "arm/setup.py", "dist/leg-2.tar.gz", "pyproject.toml"], "")
    files = {f"app/{name}": text for name, text in {**files, "requirements.txt": "\n".join(lines)}.items()}
    found = listing(files, requirements=["app/requirements.txt"])
    paths = [line.file and line.file.path.removeprefix(f"{tmp_path}/") for line in found.lines]
    assert paths == [f"app/wheels/{wheel}", "app/arm", "app/dist/leg-2.tar.gz", "app", None]
    assert [line.file.filename.partition(".")[2] for line in found.lines[1:4]] == ["tar", "tar.gz", "tar"]
    assert (found.lines[0].name, found.lines[1].requirement.extras, len({line.name for line in found.lines})) == (
        "own",
        {"fast"},
        5,
    )
    assert [file.filename for file in found.links] == [wheel]


def test_an_address_without_a_name_keeps_one_name_from_tag_to_tag(listing):
    def name(address):
        return listing(packages=[address]).lines[0].name

    assert name("git+https://git.example/a/clip.git@v1") == name("git+https://git.example/a/clip@v2")
    assert name("git+https://git.example/a/clip.git") != name("git+https://git.example/b/clip.git")
    assert name("git+https://github.com/NVIDIA-AI-IOT/torch2trt") == "torch2trt"


def test_every_bad_line_is_named_at_once(listing):
    bad = {
        "numpy=1.24": "Write == for an exact version",
        "pip install timm": "is not a requirement",
        "--no-deps": "jetson_pytorch_no_deps",
        "-r absent.txt": "there is no file 'absent.txt'",
        "./absent.whl": "there is no './absent.whl'",
        f"--hash={HASH}": "End the line above it with a backslash",
        "timm --hash=md5:abc": "a --hash that is not",
        "lib @ https://${ABSENT_TOKEN}@host/lib.zip": "ABSENT_TOKEN, which is not set",
        "-i pypi.example/simple": "does not start with https://",
        "-r https://host/more.txt": "is not fetched from an address",
        "-r": "option that cannot be read",
        "<<<<<<< HEAD": "is not a requirement",
        "lib; python_version < \u201c3.9\u201d": "is not a requirement",
    }
    with pytest.raises(Refusal) as refusal:
        listing({"requirements.txt": "\n".join(["timm", *bad, "-r sub/more.txt"]), "sub/more.txt": "\n\nlib>>1"})
    *said, last = str(refusal.value).splitlines()
    for number, (line, words) in enumerate(zip(said, bad.values(), strict=True), 2):
        assert line.startswith(f"requirements.txt, line {number}: ")
        assert words in line
    assert last.startswith("sub/more.txt, line 3: ")


LISTS = """
    requirements.txt requirements-jetson.txt Requirements.TXT deps.txt requirements.in requirements.lock requirements
    requirements.jetson dev-requirements.yml pyproject.toml environment.yml setup.py Pipfile files/requirements.txt
    ./requirements.txt ~/requirements.txt files\\requirements.txt timm,requirements.txt
""".split()  # noqa: SIM905


@pytest.mark.parametrize("line", LISTS)
def test_a_files_name_is_never_taken_for_a_package(listing, line):
    with pytest.raises(Refusal, match=r"is the name of a file\. Give it as jetson_pytorch_requirements"):
        listing({"requirements.txt": "timm"}, packages=line)


@pytest.mark.parametrize("line", ["lib-1.0-py3-none-any.whl", "lib.tar.gz", "dist/lib.zip", "/srv/app", "timm,./app"])
def test_nor_is_that_of_a_wheel_that_is_not_there(listing, line):
    with pytest.raises(Refusal, match="NAME @ file:///FOLDER/FILE"):
        listing(packages=[line])


def test_packages_with_dots_or_like_words_in_their_names_are_taken(listing):
    names = ["ruamel.yaml", "ruamel.yaml.clib", "discord.py", "zope.interface", "backports.lzma", "pdfminer.six"]
    names += ["zc.lockfile", "jaraco.text", "oslo.config", "requirements-parser", "ruamel.yaml==0.18.6", "notes.txt>=0"]
    assert texts(listing(packages=names)) == names


def test_a_secret_is_in_no_line_option_or_complaint(listing, monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret")
    text = "-i https://me:${TOKEN}@pypi.example/simple\ngit+https://${TOKEN}@git.example/arm\nlib @ https://h/l.zip?k=s3cret"
    found = listing({"requirements.txt": text})
    assert "s3cret" not in repr([found.lines, found.options, found.notes])
    assert list(found.secrets) == [*found.options, *texts(found)]
    assert all("s3cret" in given for given in found.secrets.values())
    for line in (
        "-i me:s3cret@host/simple",
        "lib @ https:/me:s3cret@host",
        "-x https://me:s3cret@host",
        "-f a b:s3cret@c",
    ):
        with pytest.raises(Refusal) as refusal:
            listing({"requirements.txt": line})
        assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("files", "given", "words"),
    [
        ({}, "absent.txt", "there is no file 'absent.txt'"),
        ({"pyproject.toml": ""}, "pyproject.toml", "is no requirements file"),
        ({"r.txt": b"\x7fELF\x02\x01\x01\0\0\0"}, "r.txt", "it is not text"),
        ({"r.txt": "#" * (MAX_FILE_BYTES + 1)}, "r.txt", f"limit of {MAX_FILE_BYTES:,} bytes"),
        ({"r.txt": "a\n" * 10 * MAX_LINES}, "r.txt", f"limit of {MAX_LINES} lines"),
        ({}, "timm\nnumpy", "takes a file's name, and has its text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_requirements_file_is_refused(listing, files, given, words):
    with pytest.raises(Refusal, match=words):
        listing(files, requirements=given)


def test_an_empty_file_is_taken_as_pip_takes_it_and_is_named(listing):
    found = listing({"requirements.txt": ""})
    assert (found.lines, found.notes) == ([], ["requirements.txt lists nothing."])


@pytest.mark.parametrize("line", ["-e arm", "-e file:arm", "file:./arm", "arm @ file:arm", "-r sub/more.txt"])
def test_a_folder_is_found_where_pip_finds_it(listing, tmp_path, line):
    files = {"requirements.txt": line, "sub/more.txt": "./arm", "arm/setup.py": "", "sub/arm/setup.py": ""}
    assert [each.file.path for each in listing(files).lines] == [f"{tmp_path}/arm"]


def test_two_projects_that_each_list_themselves_stay_apart(listing):
    files = {f"{name}/{file}": "-e .\n-e ." for name in "ab" for file in ("r.txt", "setup.py")}
    first, again, second, _ = (line.name for line in listing(files, requirements=["a/r.txt", "b/r.txt"]).lines)
    assert first == again != second


@pytest.mark.parametrize(("egg", "name"), [("SAM-2", "sam-2"), ("pytorch-3dunet", "pytorch-3dunet"), ("a-1.0", "a")])
def test_an_egg_keeps_its_whole_name(listing, egg, name):
    assert listing(packages=[f"git+https://git.example/a#egg={egg}"]).lines[0].name == name


def test_what_pip_passes_over_stops_nothing(listing, tmp_path):
    lines = ['./a-1-py3-none-win32.whl ; sys_platform == "win32"', "b @ https://h/${UNSET}/b.zip ; os_name == 'nt'"]
    lines += ["-f absent", f"-r file://{tmp_path}/more.txt"]
    found = listing({"requirements.txt": "\n".join(lines), "more.txt": "timm"})
    assert (texts(found), "there is no folder 'absent'" in found.notes[0]) == (["timm"], True)
    with pytest.raises(Refusal, match="there is no"):
        listing({"requirements.txt": './a-1-py3-none-any.whl ; python_version < "3.7"'})


def test_a_variable_in_an_addresses_path_is_hidden_too(listing, monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret")
    found = listing({"requirements.txt": "-i https://pypi.example/${TOKEN}/me/\nlib @ https://h/${TOKEN}/lib.zip"})
    assert "s3cret" not in repr([found.lines, found.options])
    assert list(found.secrets.values()) == [
        "--index-url https://pypi.example/s3cret/me/",
        "lib @ https://h/s3cret/lib.zip",
    ]


def test_a_folder_leaves_its_secrets_behind_and_takes_linked_code_along(tmp_path):
    links = {
        "app/shared.py": Path("../common/shared.py"),
        "app/kit": Path("../common/kit"),
        "app/data": Path("../common"),
    }
    files = ["app/.env", "app/robot/.env.local", "app/robot/env.py", "common/shared.py", "common/kit/__init__.py"]
    write_tree(tmp_path, {**dict.fromkeys(files, "text"), **links})
    pack_folder(str(tmp_path / "app"), tmp_path / "app.tar")
    with tarfile.open(tmp_path / "app.tar") as packed:
        names = [member.name.removeprefix("source/") for member in packed if member.isfile()]
    assert names == ["kit/__init__.py", "robot/env.py", "shared.py"]
