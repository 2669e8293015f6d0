import base64
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from served import Server

# Chromium would otherwise call its maker's servers.
QUIET = ["quic", "background-networking", "component-update", "sync", "gpu", "dev-shm-usage"]
AXE = Path(__file__).resolve().parents[2] / "report/node_modules/axe-core/axe.min.js"


class Browser:
    """Headless Chromium, showing one report at a time."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = self.program("chromium")
        flags = ["headless", "no-first-run", "window-size=1280,900"]
        flags += [f"disable-{feature}" for feature in QUIET]
        for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        service = webdriver.ChromeService(self.program("chromedriver"))
        self.driver = webdriver.Chrome(options=options, service=service)

    @staticmethod
    def program(name):
        path = shutil.which(name)
        assert path, f"{name} is not on PATH; scripts/test installs it"
        return path

    def open(self, path, view=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + view)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)",
            selector,
        )

    def click(self, selector, text=""):
        """Clicks the first match that holds the text."""
        place = next(i for i, held in enumerate(self.texts(selector)) if text in held)
        self.driver.find_elements(By.CSS_SELECTOR, selector)[place].click()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.settle()

    def settle(self):
        """Lets the events that are waiting run."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def markup(self):
        """All that the page shows, tooltips and labels included."""
        return self.script("return document.querySelector('main').outerHTML")

    def box(self, selector):
        return self.script(
            "return document.querySelector(arguments[0]).getBoundingClientRect()", selector
        )

    def focused(self):
        return self.driver.switch_to.active_element

    def go(self, view):
        """Follows an address within the page."""
        self.script("location.hash = arguments[0]", view)
        self.settle()

    def screen(self, width=0, height=0, scheme="light"):
        """Zero is the window's own size."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def violations(self):
        """What axe-core finds with its default rules: each rule's name, and the elements."""
        if not self.script("return 'axe' in window"):
            assert AXE.exists(), f"{AXE} is missing; scripts/test installs it"
            self.script(AXE.read_text())
        found = self.driver.execute_async_script(
            "axe.run({resultTypes: ['violations'], preload: false})"
            ".then(result => arguments[0](result.violations))"
        )
        return {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in found}

    def printed_pages(self):
        """The text of each page that the browser prints."""
        pdf = base64.b64decode(self.driver.print_page())
        text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
        return text.stdout.decode().split("\f")[:-1]

    def errors(self):
        """Script errors and refused requests since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


@pytest.fixture(scope="session")
def chromium():
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """A browser whose pages must raise no error and attempt no request."""
    yield chromium
    chromium.screen()
    assert chromium.errors() == []


@pytest.fixture
def server(nearkin):
    started = Server(nearkin).start()
    yield started
    ended_by_itself = started.process.poll()
    started.kill()
    assert ended_by_itself in (None, 0, -signal.SIGKILL), started.log_path.read_text()


@pytest.fixture
def ada(server):
    """A user of the server, who has the empty index "news"."""
    client = server.user("ada")
    client("PUT", "indexes/news", {})
    return client
