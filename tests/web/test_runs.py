"""A host sets the features, and a team uploads a package and watches it go."""

import re
import shutil

from support.runs import Runner, package, tables
from support.site import SOLUTION


def test_from_the_features_to_a_score(browser, site):
    site.create()
    tables(200)[1].assign(id=SOLUTION.id).to_csv("features.csv", index=False)
    site.sign_in_as_host(browser)
    browser.open(site.view("runs", site.admin))
    browser.fill("The secret features", "features.csv")
    browser.fill("Real runs for each team", "3")
    browser.press("Save the features")
    browser.sees("Each submitter has 3 real runs.")
    browser.fill("Name of a runner", "lab")
    browser.press("Issue its token")
    token = re.search(r"hd_\w+", browser.sees("holdout runner work"))[0]

    site.sign_in(browser, site.team())
    assert browser.download("Download the sample that a trial runs on")[1].startswith(
        b"id,x,word\n"
    )
    for number, first in enumerate(["raise ValueError('<b>oops')", "", "pass"], 1):
        shutil.make_archive(f"p{number}", "zip", package("p", first))
        browser.fill("Your package", f"p{number}.zip")
        browser.press("Send")
        browser.sees(f"The trial of run {number} is number {number} in the queue.")
    browser.press("Cancel run 3")
    browser.sees("run 3 was cancelled")
    with Runner(site, token):
        browser.sees("Run 2 is done.")
        browser.sees("The trial of run 1 failed: crashed.")
    browser.sees("Your team has 2 real runs left.")
    browser.until(lambda: browser.count("#final-1"))
    browser.run("document.querySelectorAll('tbody tr')[2].querySelector('button').click()")
    browser.sees("ValueError: <b>oops")
    for page in None, site.view("runs", site.admin):
        if page:
            browser.open(page)
            browser.sees("can have learned at most 19 bytes")
        for width in 1280, 390:
            browser.resize(width)
            assert not browser.findings()
    browser.press("Give back run 2")
    browser.until(lambda: site.host.runs.list().runs[1].given_back)
