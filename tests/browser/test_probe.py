import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import drawn, layout_faults, settle, trained

SMALL = "fields=4&steps=150"  # trains without being asked


def named(page, name):
    return page.locator(f'text[data-name="{name}"]')


@pytest.mark.parametrize("tab", ["pairs", "table", "gates", "intervene"])
def test_a_tab_fits_a_projector(page, url, tab):
    page.goto(f"{url}/probe?tab={tab}")
    trained(page)
    assert not layout_faults(page)
    box = page.locator(".figure").bounding_box()
    assert box["y"] + box["height"] <= 720


def test_a_planted_secret_travels_in_the_link_and_is_found(page, url):
    page.goto(f"{url}/probe?{SMALL}&plant=none")
    trained(page)
    assert drawn(page, "found") == ["No pair found"] * 2
    page.get_by_role("button", name="Plant a secret").click()
    page.get_by_test_id("stPopoverBody").get_by_role("combobox").click()
    page.get_by_role("option", name="hour × age").click()
    expect(page).to_have_url(re.compile("plant=1_3_1"))
    expect(named(page, "found")).to_have_text(["Found (ringed): 1"] * 2)
    page.keyboard.press("Escape")
    page.get_by_role("slider", name="Strength of hour × age").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"plant=1_3_1\.1"))


def test_a_pair_opens_its_table(page, url):
    page.goto(f"{url}/probe")
    trained(page)
    page.locator("""[data-set*='"2_3"'][data-set*=tfnet]""").click()
    expect(page.locator(".picture")).to_contain_text("Learned by TFNet")
    expect(page.locator(".tools p")).to_contain_text("topic × age")


def test_closing_a_pair_moves_the_auc_and_undo_brings_it_back(page, url):
    page.goto(f"{url}/probe?tab=intervene")
    trained(page)
    (untouched,) = drawn(page, "auc")
    page.locator("""[data-set='{"close toggle": "0_1"}']""").first.click()
    expect(named(page, "auc")).not_to_have_text(untouched)
    before, after = map(float, drawn(page, "auc")[0].split(" → "))
    assert after < before - 0.02
    page.get_by_role("button", name="Undo all").click()
    expect(named(page, "auc")).to_have_text(untouched)


def test_probes_old_link_leads_to_the_morph_whose_equation_and_count_change_together(page, url):
    page.goto(f"{url}/probe?tab=family")
    trained(page)
    expect(page).to_have_url(f"{url}/family?tab=morph")
    assert drawn(page, "parameters") == ["0"]
    page.get_by_role("button", name="d slices").click()
    expect(named(page, "parameters")).to_have_text("d·d² = 4·4² = 64")
    settle(page)
    assert "T[k]" in drawn(page, "equation")[0]
    assert not layout_faults(page)
