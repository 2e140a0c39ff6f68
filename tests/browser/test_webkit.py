"""Every page in WebKit, Safari's engine, inside the host's frame."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from explorer.app.entry import FRONT, PAGES
from tests.browser.harness import LAYOUT, PATIENCE

VIEWS = [*("" if name == FRONT else name for name in PAGES), "bilinear?tab=calculator"]
WIDER = 0.025  # WebKitGTK rounds each letter's width, so a full line may reach into the margin
# A picture lies in its component's shadow tree.
HELP = """
const pictures = [...document.querySelectorAll(".stMain *")]
  .flatMap((one) => one.shadowRoot?.querySelector(".picture") ?? []);
const all = (selector) => pictures.flatMap((picture) => [...picture.querySelectorAll(selector)]);
"""
DRAWN = """return !!document.querySelector('[data-test-script-state="notRunning"] .stMain h1')
  && document.documentElement.classList.contains("framed") && document.fonts.status === "loaded"
  && pictures.every((picture) => picture.firstChild)
  && (pictures.length || /data|vote|lab/.test(location.pathname))"""
# What a click in the middle of each control's drawing would reach
MISSED = """return all("foreignObject").flatMap((place) => {
  place.nextElementSibling.scrollIntoView({ block: "center" });
  const { x, y, width, height } = place.nextElementSibling.getBoundingClientRect();
  const hit = place.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return hit === place.firstChild ? [] : `missed: ${place.firstChild.ariaLabel}`;
})"""
BROKEN = """const main = document.querySelector(".stMain");
return [...document.querySelectorAll('[data-testid="stException"], .message.problem')]
  .map((one) => one.textContent)
  .concat(main.scrollWidth > main.clientWidth + 1 ? "too wide" : [])"""


@pytest.fixture(scope="module")
def webkit():
    path = shutil.which("WebKitWebDriver")
    assert path, "Install WebKit's driver: `sudo apt-get install webkit2gtk-driver xvfb`."
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",  # both are quicker than a mock GPU
                "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
            }
            with webdriver.WebKitGTK(
                service=webdriver.WebKitGTKService(path, env=environment)
            ) as driver:
                driver.set_window_size(1440, 900)
                yield driver
        finally:
            screen.terminate()


def run(webkit, script):
    """In the frame. The driver itself loses a frame whose address changes."""
    return webkit.execute_script("return frames[0].Function(arguments[0])()", HELP + script)


def until(webkit, script):
    return WebDriverWait(webkit, PATIENCE / 1000, 0.2).until(lambda _: run(webkit, script))


def visit(webkit, address):
    webkit.get("about:blank")
    webkit.get(address)
    until(webkit, DRAWN)


def click(webkit, label):
    """With the pointer, where the control is drawn."""
    drawing = f"""all('[aria-label="{label}"]')[0].parentNode.nextElementSibling"""
    box = run(webkit, f"return {drawing}.getBoundingClientRect().toJSON()")
    actions = webdriver.ActionChains(webkit)
    actions.w3c_actions.pointer_action.move_to_location(box["x"] + 20, box["y"] + 15).click()
    actions.perform()


@pytest.mark.parametrize("width", [1440, 390])
def test_every_page_is_drawn_and_each_control_lies_under_its_picture(webkit, hosted_url, width):
    faults, controls = {}, 0
    for view in VIEWS:
        visit(webkit, f"{hosted_url}/{view}#{width}")
        assert run(webkit, "return innerWidth") == width
        found = run(webkit, f"return ({LAYOUT})(pictures, 14, {WIDER})") + run(webkit, BROKEN)
        faults[view] = found + run(webkit, MISSED)
        controls += run(webkit, 'return all("foreignObject").length')
    assert not {view: found for view, found in faults.items() if found}
    assert controls > 30


def test_a_click_and_the_keys_reach_the_calculator(webkit, hosted_url):
    visit(webkit, f"{hosted_url}/bilinear?tab=calculator")
    click(webkit, "W 2,1")
    webdriver.ActionChains(webkit).send_keys("1,5", webdriver.Keys.ENTER).perform()
    until(webkit, """return all('text[data-name="p_ij"]')[0].textContent === "12" """)
