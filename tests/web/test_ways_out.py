"""No slip leaves a team or the owner stuck, and no refresh loses what they were doing."""

import io
from datetime import timedelta
from pathlib import Path

import pandas as pd
from selenium.webdriver import ActionChains

from support.programs import run
from support.site import SOLUTION, TimedSite, right_on

WOULD_ASK = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
COPYING = "navigator.clipboard.writeText = async (text) => { window.copied = text; }"


def test_a_lost_reply_to_join_locks_nobody_out_and_a_teammate_gets_in(browser, site):
    site.create(join_code="spring")

    def join():
        browser.fill("Team name", "Otters")
        browser.fill("Join code", "spring")
        browser.press("Join")

    browser.open(site.view("data"))
    browser.run("const real = fetch; fetch = (...all) => real(...all).then(() => Promise.reject())")
    join()
    browser.sees("cannot be reached")
    browser.open(site.view("data"))
    join()
    browser.sees("Your team: Otters")
    browser.run(COPYING)
    browser.press("Copy a link for teammates")
    link = browser.until(lambda: browser.run("return window.copied"))
    browser.look("joined")
    browser.press("Sign out")
    join()
    browser.sees("If that is your team, sign in with its token")
    browser.open(link)
    browser.sees("Your team: Otters")
    assert "hd_" not in browser.driver.current_url and len(site.owner.teams("c")) == 1


def test_an_upload_that_meets_the_deadline_is_answered(browser, tmp_path):
    with TimedSite(tmp_path) as site:
        site.create(deadline=site.now + timedelta(hours=1), time_zone="Asia/Kolkata")
        site.sign_in(browser, site.team())
        browser.run(
            """const real = fetch;
            fetch = (url, options) => options.method === 'POST'
              ? new Promise((go) => { window.go = go; }).then(() => real(url, options))
              : real(url, options);"""
        )
        right_on(60).to_csv("p.csv", index=False)
        browser.fill("Your predictions", "p.csv")
        browser.press("Submit")
        site.advance(browser, hours=2)
        browser.until(lambda: browser.count("input[type=file]") == 0)
        browser.run("go()")
        assert "+05:30" not in browser.sees("The deadline of c passed", ".status")


def test_a_teammates_upload_appears_and_the_focus_stays(browser, site):
    site.create("rmse")
    token = site.team("Otters", 50)
    site.sign_in(browser, token)
    right_on(60).assign(y="cat").to_csv("p.csv", index=False)
    browser.fill("Your predictions", "p.csv")
    browser.press("Submit")
    assert "e+60" not in browser.sees("a finite number", "form .status")
    right_on(60).to_csv("p.csv", index=False)
    browser.fill("Your predictions", "p.csv")
    clicks = ActionChains(browser.driver).click(browser.find("button", "Submit"))
    clicks.pause(0.15).click().perform()
    browser.sees("Submission 2 scores", "form .status")
    browser.sees("98 submissions left")
    browser.run("arguments[0].focus()", browser.find("button", "p.csv"))
    site.connect(token).competition("c").submit(right_on(70))
    site.host.disqualify("Otters")
    browser.sees("97 submissions left")
    assert browser.run("return document.activeElement.textContent") == "p.csv"
    assert browser.count("input[type=checkbox]:enabled") == 0
    assert site.http("PUT", "c/finals", b'{"numbers": [1]}', token)[0] == 403


def test_a_roster_is_previewed_and_its_slips_can_be_undone(browser, site):
    site.create(max_teams=3)
    site.sign_in_as_host(browser)
    browser.open(site.view("teams", site.admin))
    browser.fill("Names, one on each line", "Otters\notters\nJunk")
    browser.press("Preview the teams")
    assert "on several lines" in browser.sees("That adds 2 teams")
    assert not site.owner.teams("c")
    browser.press("Add them")
    browser.sees("save them before you leave")
    assert browser.run(WOULD_ASK)
    browser.press("Junk")
    browser.press("Delete it")
    browser.press("Delete the team")
    browser.sees("Junk was deleted.")
    members = "Ann,Otters\nBo,Voles\nCy,Voles\nDi,''@Moles\n"
    Path("roster.csv").write_text("Name,Project team\n" + members)
    browser.fill("Or a roster, with a column “team”", "roster.csv")
    browser.press("Preview the teams")
    browser.sees("keep their tokens: 'Otters'")
    browser.press("Add them")
    browser.sees("@Moles", "[aria-label=Tokens]")
    browser.look("tokens")
    tokens = pd.read_csv(io.BytesIO(browser.download("Save the tokens as CSV")[1]))
    assert not browser.run(WOULD_ASK) and tokens.team[3] == "''@Moles"  # As it was read.
    statuses = [site.http("GET", "c/submissions", token=each)[0] for each in tokens.token]
    assert statuses == [200, 401, 200, 200]

    Path("roster.csv").write_text("name,crew\nAnn,Otters\nBo,Voles\n")
    browser.press("Results")
    browser.fill("Roster, with a column of teams (optional)", "roster.csv")
    grades = pd.read_csv(io.BytesIO(browser.download("Download the grades")[1]))
    assert list(grades.ranked_as[:2]) == ["Otters", "Voles"]


def test_the_owner_corrects_a_baseline_and_the_settings(browser, site):
    site.create(guard="ladder")
    site.host.add_baseline("Coin", right_on(90))
    site.sign_in_as_host(browser)
    browser.open(site.view("overview", site.admin))
    browser.sees(f"Give the teams this address: {site.page}?competition=c")
    browser.press("Files")
    site.add_a_baseline(browser, "Coin", 50)
    assert [each.score for each in site.host.leaderboard().entries] == [0.5]
    browser.press("Remove Coin")
    browser.press("Remove it")
    browser.until(lambda: not site.host.leaderboard().entries)

    browser.press("Settings")
    browser.fill("Deadline", "2001-01-01T00:00")
    browser.press("Save")
    browser.sees("“Deadline” has passed")
    browser.fill("Deadline", "2099-02-01T00:00")
    browser.fill("Title", "Churn")
    browser.press("Save")
    browser.sees("Churn", "h1")
    assert "Jan 31, 2099" in browser.text("#state")

    browser.press("Rescore")
    SOLUTION.assign(y=1 - SOLUTION.y).to_csv("mended.csv", index=False)
    browser.fill("Mended solution", "mended.csv")
    browser.press("Preview")
    browser.sees("If mended.csv becomes the solution")
    site.stop()
    run("holdoutd", "verify", "--state", site.state)


def test_a_creation_that_fails_leaves_nothing(browser, site):
    site.sign_in_as_host(browser)
    browser.press("Create a competition")
    SOLUTION.to_csv("solution.csv", index=False)
    for label, value in {"Name": "c", "Solution": "solution.csv", "Description": "A task"}.items():
        browser.fill(label, value)
    browser.press("Preview")
    browser.sees("recommended", "h3:has(.tag)")
    browser.run(
        """const real = fetch;
        fetch = (url, options) => url.includes('Update') ? Promise.reject() : real(url, options);"""
    )
    browser.press("Create with the Ladder")
    browser.sees("cannot be reached")
    assert site.connect().competitions() == []
