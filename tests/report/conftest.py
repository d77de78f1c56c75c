"""One headless Chromium for all reports. Opening a page fails its test on any console error or network request."""

import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        # Tall, so that every chart is near enough to the screen to be drawn.
        yield driver.chromium.launch(executable_path=program).new_context(viewport={"width": 1200, "height": 3000})


@pytest.fixture
def open_report(browser, tmp_path):
    page = browser.new_page()
    page.set_default_timeout(60_000)
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def open_folder(folder):
        path = tmp_path / folder / "report.html"
        assert path.stat().st_size < 5_000_000
        page.goto(path.as_uri())
        page.wait_for_function(
            """() => {
                const waiting = [...document.querySelectorAll('.plot')].find((plot) => !plot.chart);
                waiting?.scrollIntoView();
                return !waiting;
            }"""
        )
        return page

    yield open_folder
    page.close()
    assert faults == []
