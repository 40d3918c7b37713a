import re

from simulator import PROJECT
from tools.pages import compatibility as compatibility_page


def test_the_compatibility_page_is_current():
    assert compatibility_page.PAGE.read_text() == compatibility_page.text(), "Run: make generate"


def test_links_lead_somewhere():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("roles/*/README.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
