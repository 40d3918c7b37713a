"""The report in a real browser."""

import shutil

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.files import write_report
from playwright.sync_api import sync_playwright

from tests.support.examinations import sample_fleet


@pytest.fixture
def opened(tmp_path):
    """Opens a fleet's page, and afterwards makes sure that it fetched nothing, ran no board's text and had no error."""
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options).new_page()
        events = []
        for kind in ("request", "dialog", "pageerror", "console"):
            page.on(kind, lambda event, kind=kind: events.append(kind))

        def show(size):
            write_report(sample_fleet(size), tmp_path)
            page.goto((tmp_path / "report.html").as_uri())
            return page

        yield show
        assert events == ["request"]


def test_three_boards(opened):
    page = opened(3)
    assert page.locator(".board > summary > :first-child").all_inner_texts() == ["rover-001", "rover-002", "rover-000"]
    assert "Fix." in page.locator(".problem").first.inner_text()
    assert not page.get_by_role("row", name="nms_gpu failed").is_visible()
    page.get_by_role("link", name="rover-001").first.click()
    assert page.get_by_role("row", name="nms_gpu failed").is_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_three_hundred_boards(opened):
    page = opened(300)
    visible = page.locator(".board:visible")
    assert (visible.count(), page.locator(".problem").count()) == (300, 4)
    assert "<script>alert(1)</script>" in page.locator(".board", has_text="rover-009").inner_text()
    page.get_by_label("Hide those that passed").check()
    assert visible.count() == 63
    page.get_by_label("Filter the boards").fill("UNREACHABLE rover")
    assert (visible.count(), page.get_by_role("status").inner_text()) == (1, "1 of 300 shown")
    page.get_by_role("link", name="rover-291").first.click()
    assert page.locator(".board[open] > summary").inner_text().startswith("rover-291")


@pytest.mark.parametrize("size", [3, 300])
def test_the_changes_and_the_packages_are_there_and_the_columns_fit(opened, size):
    page = opened(size)
    page.set_viewport_size({"width": 1280, "height": 900})
    assert "change torch from 2.3.0 to 2.5.0a0" in page.locator(".list").first.inner_text()
    page.locator(".board > summary").last.click()
    page.locator(".environment > summary").last.click()
    assert page.locator(".environment li:visible").count() == 61
    assert page.evaluate("[...document.querySelectorAll('html, .fleet')].every((e) => e.scrollWidth <= e.clientWidth)")
