"""The settings at the foot of a phone's screen, inside the host's frame."""

import re

from playwright.sync_api import expect

from tests.browser.harness import settle, slow_line, tab

# The texts of the picture that lie between the header and the bar
IN_VIEW = """(picture) => {
  const edge = (selector) => document.querySelector(selector).getBoundingClientRect();
  const [top, bottom] = [edge('[data-testid="stHeader"]').bottom, edge(".phone-bar").top];
  const within = (box) => box.top >= top && box.bottom <= bottom;
  const texts = [...picture.querySelectorAll("text")];
  return texts.filter((one) => within(one.getBoundingClientRect())).map((one) => one.textContent);
}"""


def opened(page, address):
    page.goto(address)
    settle(app := page.frame("app"))
    return app, app.get_by_test_id("phoneBar")


def test_each_setting_is_changed_by_touch_with_its_pictures_change_in_view(browser, hosted_url):
    with tab(browser, 390, 844, is_mobile=True, has_touch=True) as page:
        app, bar = opened(page, f"{hosted_url}/bilinear?steps=10")

        def change(name, button, drawn):
            picture, count = app.locator(".picture"), bar.locator(".size b")
            before = count.text_content()
            assert drawn not in picture.evaluate(IN_VIEW)
            bar.get_by_role("button", name=f"{name}:").tap()
            bar.get_by_role("button", name=button, exact=True).tap()  # which nothing may cover
            expect(count).not_to_have_text(before)
            expect(count).to_be_in_viewport(ratio=1)
            app.wait_for_function(
                f"([picture, drawn]) => ({IN_VIEW})(picture).includes(drawn)",
                arg=[picture.element_handle(), drawn],
            )

        change("Sharing mode", "Interaction", "448 weights")
        change("Fields F", "Fields F +", "576 weights")
        change("Embedding size d", "Embedding size d −", "324 weights")
        app, bar = opened(page, f"{hosted_url}/senet?steps=10")
        app.get_by_text("k = 4", exact=True).scroll_into_view_if_needed()
        change("Reduction ratio r", "Reduction ratio r +", "k = 2")


def test_no_quick_tap_is_lost_and_the_code_rests_on_the_bar(browser, hosted_url):
    with tab(browser, 390, 844, is_mobile=True, has_touch=True) as page:
        slow_line(page)
        app, bar = opened(page, f"{hosted_url}/?model=fm&stage=embed&steps=10")
        expect(bar.locator(".chips button")).to_have_text(["F 8", "d 4"])
        fewer = bar.get_by_role("button", name="Fields F −")
        box, sheet = fewer.bounding_box(), app.locator(".st-key-sheet").bounding_box()
        assert sheet["y"] + sheet["height"] <= bar.bounding_box()["y"] + 1
        for _ in range(7):
            page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
        expect(page).to_have_url(re.compile(r"fields=2\b"))
        expect(fewer).to_be_disabled()
        expect(app.get_by_role("alert")).to_have_count(0)
