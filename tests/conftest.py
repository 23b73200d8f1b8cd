import pytest
from helpers import program
from hypothesis import HealthCheck, settings

# A first example may wait for the compiler, so there is no deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="graph.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-quic"]  # WebGL without a graphics card
        launched = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A tab that fails the test if anything is logged as an error."""
    page = browser.new_page(viewport={"width": 1100, "height": 700})
    page.errors, page.requests = [], []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.requests.append(request.url))
    yield page
    page.close()
    assert page.errors == []
