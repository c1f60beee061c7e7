import pytest

from support.browser import Browser
from support.site import Site


@pytest.fixture(scope="session")
def started_browser(request, tmp_path_factory):
    browser = Browser(request.config.getoption("--browser"), tmp_path_factory.mktemp("downloads"))
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(started_browser):
    started_browser.resize(1200)
    yield started_browser
    started_browser.driver.get("about:blank")


@pytest.fixture
def site(tmp_path, own_settings):
    with Site(tmp_path) as started:
        yield started
