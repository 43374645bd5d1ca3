"""One browser serves all the tests of this folder."""

import pytest

from chromium import Browser, what_is_missing


@pytest.fixture(scope="session")
def browser():
    if what_is_missing():
        pytest.skip(what_is_missing())
    browser = Browser()
    yield browser
    browser.close()
