"""`make screenshot` draws the README's picture afresh."""

from tests.browser.driving import ROOT, chromium, new_page, serving, visit

with serving() as server, chromium() as browser:
    page = new_page(browser)
    visit(page, f"{server.url}/?step=40")
    page.screenshot(path=ROOT / "docs" / "screenshot.png")
