"""How it learns: step, change the rate, and play."""

import re

from playwright.sync_api import expect


def test_it_steps_keeps_its_step_at_another_rate_and_plays_to_the_end(page, url):
    page.goto(f"{url}/learning")
    picture = page.locator(".picture")
    picture.get_by_role("button", name="Next step ›").click()
    expect(picture).to_contain_text("gradient = error × partner")
    picture.get_by_role("button", name="2", exact=True).click()
    expect(page).to_have_url(re.compile(r"(?=.*frame=1\b)(?=.*sgd-rate=2\b)"))
    expect(picture).to_contain_text("it thrashes")

    page.get_by_role("slider", name="Training step").fill("115")
    expect(page).to_have_url(re.compile("frame=115"))
    page.get_by_role("button", name="▶ Play").click()
    expect(page).to_have_url(re.compile("frame=120"))
    picture.get_by_role("button", name="Start again").click()
    expect(picture).to_contain_text("at step 0")
