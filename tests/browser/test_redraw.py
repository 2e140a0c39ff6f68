"""What a change sends first, and the work that a redraw is spared."""

from playwright.sync_api import expect

from tests.browser.harness import show, slide, tampered, trained

REPORTS = """window.reports = [];
addEventListener("message", ({ data }) => data.stCommVersion && reports.push(data.type))"""


def fewer_fields(page):
    count = page.locator(".count")
    before = count.text_content()
    slide(page, "Fields F", "ArrowLeft")
    expect(count).not_to_have_text(before)


def test_the_picture_and_its_count_are_sent_before_the_sidebars_controls(page, url):
    frames = []
    page.on("websocket", lambda line: line.on("framereceived", lambda one: frames.append(one)))
    page.goto(f"{url}/bilinear")
    trained(page)
    frames.clear()
    fewer_fields(page)
    trained(page)
    sent = b"".join(frames)
    assert sent.index(b"<svg") < sent.index(b'class="count"') < sent.index(b'class="brand"')


def test_a_further_change_does_not_wait_for_the_pause_after_a_picture(page):
    with tampered("import explorer.app.server.page_queue as q; q.PAINT = 3600") as server:
        page.goto(f"{server.url}/parameters")
        page.locator(".picture svg").wait_for()
        fewer_fields(page)
        fewer_fields(page)


def test_a_redraw_fades_nothing_and_reports_to_nobody(page, url):
    page.goto(f"{url}/bilinear")
    trained(page)
    page.evaluate(REPORTS)
    page.evaluate("""() => {
      window.faded = 0;
      addEventListener("transitionrun", ({ target }) => (faded += !!target.closest("details")));
    }""")
    fewer_fields(page)
    trained(page)
    assert page.evaluate("[faded, reports]") == [0, []]


def test_a_page_that_embeds_the_app_gets_streamlits_reports(page, url):
    page.goto(f"{url}/_stcore/health")
    page.set_content(f'<iframe src="{url}/parameters" width="1200" height="700"></iframe>')
    app = page.frame_locator("iframe")
    app.locator(".picture svg").wait_for()
    page.evaluate(REPORTS)
    fewer_fields(app)
    page.wait_for_function("reports.includes('SCRIPT_RUN_STATE_CHANGED')")


SLOW_TO_REDRAW = """
import sys, time, streamlit as st
rerun = st.rerun
def slowly():
    if sys._getframe(1).f_code.co_name == "look":
        st.html('<p class="about-to-redraw">Trained</p>')
        time.sleep(3)
    rerun()
st.rerun = slowly
"""


def test_back_is_not_lost_when_training_ends_at_that_moment(page):
    with tampered(SLOW_TO_REDRAW) as server:
        page.goto(f"{server.url}/bilinear?dim=3&steps=3000")
        page.locator(".about-to-redraw").wait_for()
        show(page, f"{server.url}/parameters?tab=growth")
        expect(page.locator(".figure")).to_have_attribute("data-name", "growth")
        expect(page).to_have_url(f"{server.url}/parameters?tab=growth")
