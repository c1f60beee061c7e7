"""What a host does on the admin port."""

import io
from pathlib import Path

import pandas as pd

from support.programs import customers, run
from support.site import SOLUTION


def test_a_host_creates_a_competition_from_a_preview(browser, site):
    browser.open(site.admin)
    browser.fill("The owner’s token", "hd_wrong")
    browser.press("Sign in")
    browser.sees("That is not the owner’s token.")
    site.sign_in_as_host(browser)
    browser.press("Create a competition")
    SOLUTION.assign(y=SOLUTION.id % 7 * 1.5).to_csv("solution.csv", index=False)
    given = {"Name": "c", "Solution": "solution.csv", "Metric": "rmse", "Title": "Prices"}
    given |= {"Join code": "spring", "Description": "A *task*", "Deadline": "2099-01-31T17:00"}
    for label, value in given.items():
        browser.fill(label, value)
    browser.press("Preview")
    assert "100 rows give the public score" in browser.sees("Choose a guard")
    assert "“Error cap”" in browser.text(".panel .error") and "--" not in browser.text(".panel")
    assert site.connect().competitions() == []
    browser.press("More settings")
    browser.fill("Error cap", "10")
    browser.fill("Most teams", "30")
    assert "Choose a guard" not in browser.text()
    browser.press("Preview")
    browser.sees("On these rows the noise is about")
    browser.press("Create with noise")

    solution = Path("solution.csv").read_bytes()
    browser.fill("Files for the teams", "solution.csv")
    browser.press("Add the files")
    browser.sees("holds the solution's targets")
    assert site.host.info().files == ()
    browser.fill("I have checked these files", True)
    browser.press("Add the files")
    browser.sees("Teams can download solution.csv.")
    assert browser.download("solution.csv")[1] == solution
    browser.press("Remove solution.csv")
    browser.press("Remove it")
    browser.sees("There is none yet.")
    site.add_a_baseline(browser, "Coin", 50)

    browser.press("Settings")
    browser.fill("Submissions in all", "200")
    browser.fill("Join code", "")
    browser.press("Save")
    browser.sees("100 more noisy answers", "dialog")
    browser.press("Change it")
    browser.sees("Saved. Joining was closed.")
    rules = site.host.info().rules
    assert (rules.guard, rules.title, rules.description) == ("GAUSSIAN", "Prices", "A *task*")
    assert (rules.max_submissions, rules.error_cap, rules.deadline.year) == (200, 10, 2099)


def test_a_host_manages_teams_rescores_closes_exports_and_deletes(browser, site):
    site.create()
    for name, percent in ("Otters", 80), ("Voles", 80), ("Moles", 30), ("Hares", 45):
        site.team(name, percent)
    site.sign_in_as_host(browser)
    browser.open(site.view("teams", site.admin))
    browser.fill("Names, one on each line", "=Late\n\nLater")
    browser.press("Preview the teams")
    browser.press("Add them")
    tokens = pd.read_csv(io.BytesIO(browser.download("Save the tokens as CSV")[1]))
    assert list(tokens.team) == ["'=Late", "Later"]
    assert site.connect(tokens.token[1]).competition("c").submissions() == []

    def change(team, label, value, *presses, then):
        browser.press(team)
        browser.fill(label, value)
        for words in presses:
            browser.press(words)
        browser.sees(then)

    change("Otters", "New name", "Füchse 🦊", "Rename", then="is now called Füchse 🦊")
    change("Voles", "Reason, which only this team sees", "Copied", "Disqualify", then="can undo")
    merge = "Moles", "Team to merge into this one", "Hares", "Merge"
    change(*merge, "Cancel", then="Hares")
    assert len(site.owner.teams("c")) == 6
    change(*merge, "Merge them", then="Hares is now part of Moles.")
    assert [entry.team for entry in site.host.leaderboard().entries] == ["Füchse 🦊", "Moles"]

    browser.press("Rescore")
    SOLUTION.assign(y=1 - SOLUTION.y).to_csv("mended.csv", index=False)
    browser.fill("Mended solution", "mended.csv")
    browser.press("Preview")
    browser.sees("2 → 1")
    assert site.host.leaderboard().entries[0].team == "Füchse 🦊"
    browser.press("Change all scores")
    browser.press("Rescore")
    browser.sees("Rescored 4 submissions.")

    browser.press("Results")
    browser.press("Look for copies")
    assert "Voles, no. 1" in browser.sees("identical")
    browser.press("Close the competition")
    browser.press("Close it")
    assert "0.70000" in browser.sees("Final leaderboard")
    browser.press("Results")
    Path("roster.csv").write_text("student,team\nAnn,otters\nBo,Hares\n")
    browser.fill("Roster, with a column of teams (optional)", "roster.csv")
    grades = pd.read_csv(io.BytesIO(browser.download("Download the grades")[1]))
    assert list(grades["rank"][:2]) == [2, 1]
    assert len(pd.read_csv(io.BytesIO(browser.download("Export all as CSV")[1]))) == 4
    browser.press("Delete the competition")
    browser.press("Delete it")
    browser.sees("This server")
    assert site.connect().competitions() == []
    browser.press("Sign out")
    browser.find("label", "The owner’s token")


def test_a_host_sees_the_budgets_of_datasets_and_benchmarks(browser, site):
    site.seat(customers()).session("d").ask("churned")
    rows = customers()
    test = site.owner.create_benchmark("b", rows, target="churned", metrics="accuracy")
    # It is right on every row, so no split can bring a surprise.
    assert test.evaluate(rows.churned, ids=rows.id, name="oracle").value == 1
    site.sign_in_as_host(browser)
    assert "analyst-d\t1\t99" in browser.text("[aria-label=Sessions]")
    browser.press("b")
    assert "oracle" in browser.sees("This board is not published.")
    assert "The owner\t1\t0" in browser.text("[aria-label=Budgets]")


def test_the_admin_port_needs_tls_or_loopback_whatever_else_is_allowed():
    flags = "--state s --listen 127.0.0.1:0 --http-admin 0.0.0.0:0 --plaintext".split()
    refused = run("holdoutd", *flags, check=False)
    assert refused.returncode == 2 and "unencrypted" in refused.stderr
