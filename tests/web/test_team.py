"""What a student and a visitor do on the public page."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pandas as pd
from selenium.webdriver import ActionChains, Keys

from support.site import SOLUTION, Site, TimedSite, right_on


def submit(browser, predictions, name="p.csv"):
    predictions.to_csv(name, index=False)
    browser.fill("Your predictions", name)
    browser.press("Submit")


def tick(browser, number):
    browser.until(lambda: browser.driver.find_element("id", f"final-{number}").click() is None)


def from_now(**time):
    return datetime.now(timezone.utc) + timedelta(**time)


def test_a_student_joins_by_keyboard_downloads_submits_and_sees_the_final_rank(browser, site):
    site.create(title="Churn", description="Find *who* leaves.", join_code="spring", also=["f1"])
    Path("train.csv").write_bytes(b"id,x\n" + b"1,2\n" * 600_000)
    site.host.add_file("train.csv")
    site.host.add_baseline("Coin", right_on(50))
    browser.open(site.page)
    browser.sees("Find who leaves.")
    assert "the share of rows on which your label is right" in browser.text()

    def type_(*keys):
        ActionChains(browser.driver).send_keys(*keys).perform()

    browser.find("a", "Holdout").send_keys(Keys.TAB)
    type_("Füchse", Keys.TAB, "sprin", Keys.ENTER)
    browser.sees("That is not the code", "#account")
    type_("g", Keys.ENTER)
    assert "hd_" in browser.sees("Your team: Füchse", "#account")
    assert browser.run("return document.activeElement.id") == "account"

    browser.press("Data")
    assert browser.download("train.csv") == ("train.csv", Path("train.csv").read_bytes())
    browser.press("My submissions")
    submit(browser, right_on(80))
    browser.sees("Submission 1 scores 0.80000.")
    assert browser.download("p.csv")[1] == Path("p.csv").read_bytes()
    browser.press("Leaderboard")
    assert "Coin" in browser.sees("baseline", "tr.baseline")
    assert "F1" in browser.text("thead")
    site.owner.close_competition("c")
    browser.open(f"{site.page}?competition=c")
    assert "The data file train.csv was added." in browser.sees("Closed. The ranks are final.")
    resources = browser.run("return performance.getEntriesByType('resource').map((r) => r.name)")
    assert resources and all(name.startswith(site.page) for name in resources)


def test_a_refused_file_links_to_the_sample_and_its_mended_copy_is_scored(browser, site):
    site.create()
    site.sign_in(browser, site.team())
    submit(browser, right_on(70)[5:])
    refusal = browser.sees("pick it again", "form .status")
    assert "5 ids are missing" in refusal and "holdout" not in refusal
    assert browser.count("form .status button") == 1
    assert browser.download("Download a sample submission")[1].count(b"\n") == 201
    assert browser.find("label", "Your predictions").get_attribute("value") == ""
    submit(browser, right_on(70))
    browser.sees("Submission 1 scores 0.70000.")


def test_a_double_click_is_one_request_and_a_failed_refresh_is_no_failed_submission(browser, site):
    site.create()
    site.sign_in(browser, site.team())
    right_on(60).to_csv("p.csv", index=False)
    browser.fill("Your predictions", "p.csv")
    # The first reply is lost on its way back, and then no read gets through.
    browser.run(
        """const [button, real] = [arguments[0], window.fetch];
        window.posts = [];
        window.fetch = async (url, options) => {
          if (options.method === 'GET' && !window.mended) throw new TypeError('offline');
          const reply = await real(url, options);
          if (options.method === 'POST' && window.posts.push(url) === 1) throw new Error('lost');
          return reply;
        };
        button.click();
        button.click();""",
        browser.find("button", "Submit"),
    )
    browser.sees("could not be refreshed")
    assert browser.text("form .status") == "Submission 1 scores 0.60000."
    first, repeat = browser.run("return window.posts")
    assert first == repeat and site.host.submissions()[0].request_id in first
    browser.run("window.mended = true")
    browser.sees("99 submissions left")
    submit(browser, right_on(60))
    browser.sees("You have sent these predictions before, so this was free.")


def test_a_tick_is_answered_beside_its_box_and_a_stale_one_is_refused(browser, site):
    site.create()
    token = site.team("Otters", 50, 60, 70)
    site.sign_in(browser, token)
    browser.sees("submissions 2 and 3")
    tick(browser, 1)
    assert "counts" in browser.sees("Saved.", "td:has(#final-1)")
    browser.sees("submissions 1 and 3")
    site.connect(token).competition("c").choose([2])  # As from another tab.
    tick(browser, 3)
    browser.sees("changed elsewhere, and is now 2", "td:has(#final-3)")
    assert browser.run("return [...document.querySelectorAll(':checked')].map((e) => e.id)") == [
        "final-2"
    ]
    assert [each.chosen for each in site.host.submissions()] == [False, True, False]


def test_a_token_outlasts_its_tab_only_on_request_and_signing_out_ends_that(browser, site):
    site.create()
    token = site.team()

    def signed_in_in_a_new_tab():
        first = browser.driver.current_window_handle
        browser.driver.switch_to.new_window("tab")
        browser.open(site.view("data"))
        signed_in = "Otters" in browser.text("#account")
        browser.driver.close()
        browser.driver.switch_to.window(first)
        return signed_in

    site.sign_in(browser, token)
    assert not signed_in_in_a_new_tab()
    browser.press("Sign out")
    browser.fill("Your team’s token", site.token)
    browser.press("Sign in")
    browser.sees("not the token of a team")
    browser.fill("Keep me signed in on this computer", True)
    browser.fill("Your team’s token", f'Token: "{token}" ')
    browser.press("Sign in")
    browser.sees("Your team: Otters")
    assert signed_in_in_a_new_tab()
    browser.press("Sign out")
    assert not signed_in_in_a_new_tab()


def test_the_state_is_plain_before_the_start_and_after_the_deadline(browser, tmp_path):
    with TimedSite(tmp_path) as site:
        site.create(
            start_time=site.now + timedelta(hours=50), deadline=site.now + timedelta(days=9)
        )
        site.sign_in(browser, site.team())
        site.advance(browser)
        browser.sees("Starts in 2 days and 2 hours", "#state")
        assert browser.count("input[type=file]") == 0
        site.advance(browser, days=9, seconds=-4)
        browser.sees("Open for less than a minute more", "#state")
        browser.until(lambda: browser.count("input[type=file]") == 1)
        site.advance(browser, seconds=4)
        browser.sees("The deadline passed", "#state")
        browser.until(lambda: browser.count("input[type=file]") == 0)


def test_the_daily_limit_ends_at_midnight(browser, tmp_path):
    with TimedSite(tmp_path) as site:
        site.create(time_zone="Asia/Kolkata", max_daily_submissions=1)
        midnight = (site.now + timedelta(days=1)).replace(hour=18, minute=30, second=0)
        site.advance(seconds=(midnight - site.now).total_seconds() - 1)
        site.sign_in(browser, site.team("Otters", 50))
        browser.sees("You can send 0 more today")
        submit(browser, right_on(60))
        browser.sees("reached the daily limit")
        site.advance(browser, seconds=1)
        browser.sees("You can send 1 more today")
        browser.press("Submit")
        browser.sees("Submission 2 scores 0.60000.")


def test_a_board_of_2000_teams_pages_searches_and_shows_your_row_at_once(browser, site):
    site.create()
    tokens = site.crowd(2000)
    browser.resize(390)
    browser.open(f"{site.page}?competition=c")
    top = "return document.querySelector(arguments[0]).getBoundingClientRect().bottom"
    assert browser.run(top, "#account") < 600
    site.sign_in(browser, tokens["Team 77"], "leaderboard")
    assert browser.text("tr.own").split() == ["77", "Team", "77", "your", "team", "0.23000"]
    assert browser.run(top, "tr.own") < 600
    seen = set()
    for first in range(1, 2001, 50):
        browser.sees(f"{first:,} to {first + 49:,} of 2,000")
        seen |= set(browser.text("tbody bdi").splitlines())
        browser.run("arguments[0].click()", browser.find("button", "Next"))
    assert seen == set(tokens)
    browser.driver.refresh()
    browser.sees("1,951 to 2,000")
    browser.fill("Find a team", "team 199")
    browser.sees("1 to 11 of 11")


def test_the_board_refreshes_itself_and_writes_numbers_as_people_do(browser, site):
    site.create("mae", SOLUTION.assign(y=154_293.2))
    browser.open(site.view("leaderboard"))
    browser.sees("No team has submitted yet.")
    site.connect(site.team()).competition("c").submit(right_on(0).assign(y=0))
    browser.sees("154,293", "td.main")


def test_a_room_behind_one_address_is_served_and_the_page_retries_by_itself(browser, tmp_path):
    with Site(tmp_path) as site:
        site.create()
        site.team("Otters", 50)
        with ThreadPoolExecutor(150) as room:
            replies = room.map(lambda _: site.http("GET", "c/leaderboard?page_size=50"), range(600))
            assert {status for status, _, _ in replies} == {200}
    with TimedSite(tmp_path, "--max-rate", "5") as site:
        while site.http("GET", "c")[0] == 200:
            pass
        browser.driver.get(site.view("leaderboard"))
        browser.run("const send = fetch; fetch = (...all) => (window.retried = true, send(...all))")
        browser.until(lambda: browser.run("return window.retried"))
        # The page makes several requests, and each needs some time to pass.
        browser.until(lambda: site.advance(minutes=1) or "Otters" in browser.text())


def test_a_benchmarks_board_draws_intervals_ties_and_segments(browser, site):
    rows = pd.DataFrame(
        {"id": range(3000), "y": [0, 1] * 1500, "region": ["<i>a", "b", "c"] * 1000}
    )
    test = site.owner.create_benchmark("b", rows, publish_board=True)
    for name, percent in ("=<b>best", 90), ("close", 89), ("weak", 50):
        test.evaluate(
            rows.y ^ (rows.id * 7919 % 100 >= percent), ids=rows.id, name=name, by="region"
        )
    browser.open(site.page)
    browser.press("b")
    assert "=<b>best" in browser.sees("may be the best", "tbody")
    assert browser.count("tbody svg line") == 3
    browser.fill("Rows", "region: <i>a")
    browser.sees("in '<i>a'", "h2")
    assert browser.count("main b, main i") == 0
    assert b"'=<b>best,accuracy,region,<i>a" in browser.download("Download as CSV")[1]
