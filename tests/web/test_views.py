"""Every view, at both widths, filled with hostile text. SCREENSHOTS=FOLDER saves their pictures."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest

import holdout
from support.programs import customers
from support.site import SOLUTION, right_on

MARKUP = "<img src=x onerror=window.hacked=1>"
DESCRIPTION = f"""# The task
Predict **y**. {MARKUP} <script>window.hacked = 1</script>

[A script](javascript:window.hacked=1), [a link](https://example.org) and ![a picture](https://example.org/a.png).

| Column | Meaning |
|---|---|
| `y` | Whether the customer left |

    {"model.fit(X, y); " * 9}
"""


@pytest.fixture
def token(site):
    site.create(
        guard="gaussian", title=MARKUP, description=DESCRIPTION, join_code="spring", max_teams=50
    )
    Path("page.html").write_text(MARKUP)
    site.host.add_file("page.html", name=f'"{MARKUP}.html')
    site.host.add_baseline("Coin", right_on(50))
    site.team("W" * 64, 55)
    site.team("שועלים", 70)
    token = site.team(MARKUP, 60)
    right_on(90).to_csv(f"{MARKUP}.csv", index=False)
    site.connect(token).competition("c").submit(f"{MARKUP}.csv", description=MARKUP)
    rows = customers()
    test = site.owner.create_benchmark("b", rows, target="churned", publish_board=True)
    for name, age in (MARKUP, 38), ("older", 45):
        test.evaluate(rows.age < age, ids=rows.id, name=name, by="plan")
    site.seat(rows, holdout.Policy()).session("d").ask("churned")
    return token


def test_the_public_views(browser, site, token):
    for name, url in ("home", site.page), ("benchmark", f"{site.page}?benchmark=b"):
        browser.open(url)
        browser.look(name)
    browser.open(site.view("overview"))
    assert browser.text("h1") == MARKUP and browser.count(".prose table") == 1
    browser.look("overview")
    site.sign_in(browser, token)
    for name in "data", "submissions", "leaderboard":
        browser.open(site.view(name))
        assert MARKUP in browser.text("tbody")
        browser.look(name)
    site.owner.close_competition("c")
    for name in "submissions", "leaderboard":
        browser.open(site.view(name))
        browser.look(f"closed-{name}")


def test_the_hosts_views(browser, site, token):
    SOLUTION.to_csv("solution.csv", index=False)
    browser.open(site.admin)
    browser.look("host-sign-in")
    site.sign_in_as_host(browser)
    browser.look("host-home")
    browser.press("Create a competition")
    browser.fill("Name", "new")
    browser.fill("Solution", "solution.csv")
    browser.press("More settings")
    browser.press("Preview")
    browser.sees("Choose a guard")
    browser.look("host-create")
    browser.open(f"{site.admin}?benchmark=b")
    browser.look("host-benchmark")
    for name in "overview", "settings", "files", "leaderboard", "teams", "rescore", "results":
        browser.open(site.view(name, site.admin))
        if name == "teams":
            browser.press(MARKUP)
        if name == "rescore":
            browser.fill("Mended solution", "solution.csv")
            browser.press("Preview")
            browser.sees("Change all scores")
        if name == "results":
            browser.press("Show the latest 100")
            browser.sees("Final score")
        browser.look(f"host-{name}")
    browser.press("Delete the competition")
    browser.look("host-dialog")


def test_a_data_file_is_an_attachment_and_a_board_has_an_etag(site, token):
    status, headers, body = site.http("GET", f"c/file?name=%22{quote(MARKUP)}.html", token=token)
    assert (status, body.decode()) == (200, MARKUP)
    assert headers["Content-Type"] == "application/octet-stream"
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[%0-9A-F]+", headers["Content-Disposition"])
    tag = site.http("GET", "c/leaderboard")[1]["ETag"]
    assert site.http("GET", "c/leaderboard", If_None_Match=tag)[::2] == (304, b"")
    site.team("New", 99)
    assert site.http("GET", "c/leaderboard", If_None_Match=tag)[0] == 200
