"""A real browser, used as a person would: by the words on the page."""

import os
import shutil
import time

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService

from support.programs import ROOT

FIND = """
const [selector, words] = arguments;
const scope = document.querySelector('dialog[open]') ?? document;
const own = (node) => node.matches('label')
  ? [...node.childNodes].find((child) => child.nodeType === Node.TEXT_NODE).data : node.textContent;
const found = [...scope.querySelectorAll(selector)].find((node) => own(node).trim() === words);
return found?.control ?? found;
"""
INERT = """return !window.hacked && !document.querySelector(
  'main img, main script, [href^=javascript], [onerror]')"""
CUT_OFF = """return [...document.querySelectorAll('html, .scroll')]
  .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.ariaLabel)"""


def program(*names):
    path = f"{os.environ['PATH']}:{ROOT / 'build/tools/bin'}"
    return next((found for name in names if (found := shutil.which(name, path=path))), None)


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    flags += "disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options=options, service=ChromeService(program("chromedriver")))


def start_firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    service = FirefoxService(program("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(options=options, service=service)


class Browser:
    def __init__(self, name, downloads):
        self.name, self.downloads = name, downloads
        self.driver = {"chromium": start_chromium, "firefox": start_firefox}[name](downloads)
        self.run = self.driver.execute_script

    def until(self, condition, seconds=30):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            try:
                if result := condition():
                    return result
            except WebDriverException:  # The page was replaced meanwhile.
                pass
            time.sleep(0.03)
        raise AssertionError(f"It did not come. The page says:\n{self.text()}")

    def open(self, url):
        self.driver.get(url)
        self.until(lambda: self.text("h1"))

    def text(self, selector="body"):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return "\n".join(self.run(script, selector) or [])  # None while Firefox navigates.

    def sees(self, words, selector="body"):
        return self.until(lambda: words in (text := self.text(selector)) and text)

    def count(self, selector):
        return self.run("return document.querySelectorAll(arguments[0]).length", selector)

    def find(self, selector, words):
        return self.until(lambda: self.run(FIND, selector, words))

    def press(self, words):
        self.until(lambda: self.find("button, a, summary", words).click() is None)

    def fill(self, label, value):
        control = self.find("label", label)
        if value is True:
            control.click()
        elif control.get_attribute("type") == "file":
            control.send_keys(os.path.abspath(value))
        else:  # The drivers cannot type emoji, nor into a date.
            self.run(
                "arguments[0].value = arguments[1];"
                "for (const type of ['input', 'change'])"
                "  arguments[0].dispatchEvent(new Event(type, {bubbles: true}))",
                control,
                value,
            )

    def download(self, words):
        """The name and the bytes of the file that pressing this saves."""
        for old in self.downloads.iterdir():
            old.unlink()
        self.press(words)

        def finished():
            files = list(self.downloads.iterdir())
            whole = len(files) == 1 and files[0].suffix not in (".part", ".crdownload")
            return whole and not files[0].name.startswith(".") and files[0].stat().st_size and files

        (file,) = self.until(finished)
        return file.name, file.read_bytes()

    def resize(self, width, dark=False, height=844):
        """Only Chromium can be made as narrow as a phone, or dark, once it runs."""
        if self.name == "firefox":
            return self.driver.set_window_size(width, height + 100)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})

    def findings(self):
        """All that axe-core finds wrong."""
        axe = (ROOT / "tests/web/node_modules/axe-core/axe.min.js").read_text()
        if not self.run("return 'axe' in window"):
            self.run(axe)
        return self.driver.execute_async_script(
            "axe.run({resultTypes: ['violations']}).then(({violations}) => arguments[0]("
            "violations.map((v) => `${v.impact} ${v.id}: ${v.nodes[0].html}`)))"
        )

    def look(self, name=""):
        """Checks the page at the widths of a desk and of a phone."""
        for width, dark in (1200, False), (390, True):
            self.resize(width, dark)
            if folder := os.environ.get("SCREENSHOTS"):
                self.resize(width, dark, self.run("return document.body.scrollHeight"))
                self.driver.save_screenshot(f"{folder}/{self.name}-{name}-{width}.png")
            found = self.findings() + self.run(CUT_OFF)
            assert not found, (name, width, found)
        assert self.run(INERT), name
        self.resize(1200)
