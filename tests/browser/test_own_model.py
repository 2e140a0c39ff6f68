import re
import sys

from playwright.sync_api import expect

from tests.browser.harness import ROOT, drawn, free_port, go, serving, settle, tab, trained

GUIDE = (ROOT / "docs/guides/own-model.md").read_text(encoding="utf-8")
FM, ANSWER = re.findall(r"```python\n(.*?)```", GUIDE, re.S)
BILINEAR = FM[: FM.index("class ")] + ANSWER


def test_the_guides_exercise_with_a_mistake_on_every_page(browser, tmp_path):
    (file := tmp_path / "mine.py").write_text(FM, encoding="utf-8")
    port = free_port()
    command = [sys.executable, "-m", "explorer", "--model-file", str(file), "--port", str(port)]
    with serving(command, port, STREAMLIT_SERVER_HEADLESS="true") as server, tab(browser) as page:

        def train():
            page.get_by_role("button", name=re.compile(r"^Train.* s\b")).click()
            trained(page)
            return float(drawn(page, "mine")[0])

        page.goto(f"{server.url}/train?data=one-shared-rule&lineup=fm&seeds=2")
        page.get_by_role("button", name="+ mine").click()
        expect(page).to_have_url(re.compile("mine"))
        settle(page)
        plain = train()
        file.write_text(BILINEAR, encoding="utf-8")
        assert train() > plain + 0.05

        file.write_text(BILINEAR.replace("self.w =", "self.w = 1 / 0;"), encoding="utf-8")
        told = page.get_by_text(re.compile(r"mine\.py, line 12")).first
        expect(told).to_be_visible()
        settle(page)
        assert drawn(page, "FM") and not drawn(page, "mine")
        for path in "parameters?", "?", "probe?tab=table&", "probe?":
            page.goto(f"{server.url}/{path}model=mine")
            expect(told).to_be_visible()
            settle(page)
            assert page.get_by_test_id("stException").count() == 0

        file.write_text(BILINEAR, encoding="utf-8")
        expect(told).to_be_hidden()
        go(page, "parameters")
        expect(page.locator(".count")).to_contain_text("432")
