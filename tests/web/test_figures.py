"""A page says what each figure is, and a download is the whole board."""

import io
import json

import pandas as pd

from support.making import benchmark, open_rows, rows
from support.programs import customers
from support.site import SOLUTION, right_on


def submit(browser, percent):
    right_on(percent).to_csv(f"{percent}.csv", index=False)
    browser.fill("Your predictions", f"{percent}.csv")
    browser.press("Submit")


def test_a_noisy_score_has_few_digits_and_is_set_beside_the_last(browser, site):
    site.create(guard="gaussian", policy={"epsilon": 1e3}, max_submissions=5)
    site.sign_in(browser, site.team("Otters", 10))
    submit(browser, 80)
    said = browser.sees("It is likely better than submission 1.", "form .status")
    assert len(said.split("scores about ")[1].split(".")[1]) <= 3
    assert "19 times in 20" in said and "marks it down" in said
    browser.look("noisy-score")
    browser.press("Leaderboard")
    browser.sees("Accuracy, marked down", "thead")
    browser.resize(390)
    browser.sees("Best score: ", "tbody")


def test_the_ladder_tells_the_truth_of_an_old_file_and_of_the_finals(browser, site):
    site.create(guard="ladder", also=["f1"], solution=SOLUTION.assign(Usage="Public"))
    site.sign_in(browser, site.team("Otters", 50, 40, 90, 91))
    browser.sees("then your latest ones that were not clearly better")
    submit(browser, 40)
    assert "0.5" not in browser.sees("Submission 2 was not clearly better", "form .status")
    site.owner.close_competition("c")
    browser.open(site.view("submissions"))
    browser.sees("Submission 4 gave your final score.")
    assert browser.text("tr:has(.tag) td:first-child") == "4"
    browser.look("counted")
    browser.press("Leaderboard")
    assert "no feedback" not in browser.sees("ranked by Accuracy, and higher is better")
    assert "Final F1" in browser.text("thead")


def test_a_rounded_score_has_the_digits_of_its_step(browser, site):
    site.create(guard="ladder", step=0.05)
    site.sign_in(browser, site.team("Otters", 71, 72))
    browser.sees("not clearly better", "tbody")
    browser.press("Leaderboard")
    assert "0.700" not in browser.sees("0.70", "tbody")


def test_the_owners_page_gives_one_epsilon_and_says_what_it_is(browser, site):
    site.seat(customers()).session("d").ask("churned")
    site.sign_in_as_host(browser)
    assert "0.115" in browser.sees("Epsilon of all analysts together", "main")
    assert "psilon" not in browser.text("[aria-label=Sessions]")
    browser.look("datasets")


def test_a_surprise_stays_on_the_board_after_the_final(browser, site):
    frame = rows()
    test = benchmark(site.owner, frame, publish_board=True)
    test.evaluate(frame.assign(y=frame.y * open_rows(test, frame)), name="learned")
    test.final(["learned"], yes=True)
    browser.open(f"{site.page}?benchmark=b")
    browser.sees("surprise", "[aria-label='The final']")
    browser.look("surprise")


def test_a_hidden_board_says_so_and_a_closed_one_plots_every_page(browser, site):
    site.create(hide_leaderboard=True)
    site.crowd(60)
    browser.open(f"{site.view('leaderboard')}&search=Team")
    browser.sees("hidden until the close")
    site.owner.close_competition("c")
    browser.open(site.view("leaderboard"))
    assert browser.count("[aria-label^='Each team'] circle") == 60


def test_a_long_board_of_models_is_whole_and_its_final_stands_apart(browser, site):
    frame = pd.DataFrame({"id": range(900), "y": [0, 1] * 450, "subject": ["a", "b", "c"] * 300})
    test = site.owner.create_benchmark("b", frame, publish_board=True)
    for number in range(52):
        wrong = frame.id * 7919 % 100 >= 92 - number * 0.8
        by = "subject" if number == 51 else ""
        test.evaluate(
            frame.y ^ (wrong | (frame.id == number)), ids=frame.id, name=f"m{number}", by=by
        )
    browser.open(f"{site.page}?benchmark=b")
    assert len(json.loads(browser.download("Download as JSON")[1])["entries"]) == 52
    # The reply about the first choice is held back until that about the second is shown.
    browser.run(
        """const real = fetch;
        window.held = [];
        fetch = (url, ...rest) => url.includes('segment=a')
          ? new Promise((go) => held.push(go)).then(() => real(url, ...rest)) : real(url, ...rest);
        window.release = () => { fetch = real; held.forEach((go) => go()); };"""
    )
    browser.fill("Rows", "subject: a")
    browser.fill("Rows", "subject: b")
    browser.sees("in 'b'", "h2")
    browser.run("release()")
    csv = pd.read_csv(io.BytesIO(browser.download("Download as CSV")[1]))
    assert csv[["model", "segment", "rank"]].values.tolist() == [["m51", "b", 1]]
    assert "in 'b'" in browser.text("h2")
    browser.driver.refresh()
    browser.sees("in 'b'", "h2")

    test.final(["m20", "m30"], yes=True)
    browser.open(f"{site.page}?benchmark=b")
    assert browser.text("h2").startswith("m20 leads the final")
    assert browser.text("[aria-label='The final'] bdi").split() == ["m20", "m30"]
    browser.fill("Find a model", "m2")
    assert browser.count("tbody tr") == 11
    browser.look("final")
    browser.resize(390)
    browser.sees("Possible ranks: ", "tbody")
