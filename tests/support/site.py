"""A server with both pages, and a competition "c" to put on them."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pandas as pd

import holdout
from support.programs import Server

IDS = pd.RangeIndex(200)
SOLUTION = pd.DataFrame({"id": IDS, "y": IDS // 2 % 2, "Usage": ["Public", "Private"] * 100})


def right_on(percent):
    """Predictions with that accuracy, on the Public rows as on the Private ones."""
    return pd.DataFrame({"id": IDS, "y": SOLUTION.y ^ (IDS // 2 >= percent)})


class Site(Server):
    def __init__(self, folder, *flags, **options):
        pages = "--http", "127.0.0.1:0", "--http-admin", "127.0.0.1:0"
        super().__init__(folder, *pages, *flags, **options)
        self.owner = self.connect().owner
        self.host = self.connect().competition("c")

    def create(self, metric="accuracy", solution=SOLUTION, **rules):
        rules = holdout.Rules(metric, **{"guard": "exact"} | rules)
        self.owner.create_competition("c", solution, rules)

    def team(self, name="Otters", *percents):
        """Its token, once it has submitted with each accuracy."""
        token = self.owner.add_teams("c", [name])[name]
        for percent in percents:
            self.connect(token).competition("c").submit(right_on(percent))
        return token

    def crowd(self, teams):
        """Team 1 has the best score, and so on down to a hundred, after which they tie."""
        tokens = self.owner.add_teams("c", [f"Team {n}" for n in range(1, teams + 1)])
        files = [right_on(100 - n).to_csv(index=False).encode() for n in range(101)]

        def submit(number):
            self.http("POST", "c/submissions", files[min(number, 100)], tokens[f"Team {number}"])

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(submit, range(1, teams + 1)))
        return tokens

    def view(self, name, page=None):
        return f"{page or self.page}?competition=c&view={name}"

    def sign_in(self, browser, token, view="submissions"):
        browser.open(self.view(view))
        browser.fill("Your team’s token", token)
        browser.press("Sign in")
        browser.sees("Your team:")

    def add_a_baseline(self, browser, name, percent):
        """On the owner's view of the files."""
        right_on(percent).to_csv("p.csv", index=False)
        browser.fill("Name of the baseline", name)
        browser.fill("Its predictions", "p.csv")
        browser.press("Add the baseline")
        browser.sees("The baseline is on the board")

    def sign_in_as_host(self, browser):
        browser.open(self.admin)
        browser.fill("The owner’s token", self.token)
        browser.press("Sign in")
        browser.sees("Create a competition")

    def http(self, method, route, body=None, token="", **headers):
        """The status, headers and body of the reply to a request under /api/v1/competitions/."""
        with closing(HTTPConnection(urlsplit(self.page).netloc, timeout=100)) as connection:
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            headers |= {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, f"/api/v1/competitions/{route}", body, headers)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read()


class TimedSite(Site):
    """Its clock stands still until the test moves it."""

    def __init__(self, folder, *flags):
        self._clock = folder / "clock"
        self.now = datetime.fromtimestamp(int(time.time()), timezone.utc)
        self.advance()
        under = "env", f"HOLDOUT_TEST_CLOCK={self._clock}"
        super().__init__(folder, *flags, under=under)

    def advance(self, browser=None, **span):
        """Moves the server's clock, and sets that of the open page to it."""
        self.now += timedelta(**span)
        self._clock.with_suffix(".new").write_text(f"{self.now.timestamp():.0f}")
        self._clock.with_suffix(".new").replace(self._clock)
        if browser:
            browser.run(f"Date.now = () => {1000 * self.now.timestamp():.0f}")
