import re

from simulator import PROJECT
from tools import generate


def test_the_generated_files_are_current():
    assert [path for path, text in generate.files().items() if path.read_text() != text] == [], "Run: make generate"


def test_links_lead_somewhere():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("roles/*/README.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
