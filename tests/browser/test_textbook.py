from playwright.sync_api import expect

from tests.browser.harness import choose, drawn, layout_faults, settle, trained


def test_from_choosing_the_data_to_the_books_table_to_a_broken_tie_and_back(page, url):
    page.goto(f"{url}/?dim=2&head=shallow&steps=50")
    settle(page)
    choose(page, page.get_by_role("combobox", name="Data"), "Textbook")
    expect(page.get_by_text("always 10 on this data")).to_be_visible()
    page.get_by_role("button", name="The book’s table").click()
    page.locator('[data-name="book"]').first.wait_for()
    settle(page)
    assert {"4,025", "14,396", "14,540"} <= set(drawn(page, "book")) and not layout_faults(page)
    mlp, fm = drawn(page, "MLP"), drawn(page, "FM")

    page.get_by_role("button", name="Both", exact=True).click()
    expect(page.locator(".headline")).to_contain_text("FM beats LR")
    assert drawn(page, "FM") == [fm[3]] and "rows=200000" in page.url

    page.go_back()
    page.get_by_role("button", name="Change these runs").click()
    page.locator('[data-name="book"]').first.wait_for(state="detached")
    trained(page)
    assert drawn(page, "MLP") == mlp
