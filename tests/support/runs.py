"""Packages, runners, and test sets whose features are secret."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd

from holdout.files import to_upload
from holdout.v1 import model_run_service_pb2 as api

WORD = "Zanzibar"
# A package whose every prediction is `x > 0`, after it has done as it is told.
PREDICT = """import csv, os, sys
rows = list(csv.DictReader(open(sys.argv[1])))
real = len(rows) > 100
{}
with open(sys.argv[2], "w") as out:
    print("id,y", *(f"{{row['id']}},{{int(float(row['x']) > 0)}}" for row in rows),
          sep="\\n", file=out)
"""


def tables(count=900, seed=1):
    """The labels, and features that predict four in five of them."""
    random = np.random.default_rng(seed)
    x = random.normal(size=count).round(6)
    labels = pd.DataFrame(
        {"id": range(1000, 1000 + count), "y": (x > 0) ^ (random.random(count) < 0.2)}
    )
    words = [f"{WORD}{n}" for n in random.integers(10**6, size=count)]
    return labels.astype(int), pd.DataFrame({"id": labels.id, "x": x, "word": words})


def package(name="p", first="", script=None):
    Path(name).mkdir(exist_ok=True)
    Path(name, "predict.py").write_text(script or PREDICT.format(textwrap.dedent(first)))
    return name


class Runner:
    """`holdout runner work`, which is stopped at the end of a with block."""

    def __init__(self, server, token, *flags, under=(), program="holdout", **variables):
        command = [*under, program, "runner", "work", *(flags or ("--python", sys.executable))]
        variables |= {"HOLDOUT_SERVER": server.address, "HOLDOUT_TOKEN": token}
        self.process = subprocess.Popen(
            command, env=os.environ | variables, stderr=subprocess.PIPE, text=True
        )

    def __enter__(self):
        self.greeting = self.process.stderr.readline()
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.said = self.greeting + self.process.communicate(timeout=60)[1]


class ByHand:
    """A runner whose every call the test makes itself."""

    def __init__(self, server, token, **options):
        self.connection = server.connect(token, **options)._connection

    def take(self):
        return self.connection.call(api.TakeRunRequest(), api.TakeRunResponse)

    def read(self, part, taken):
        request = api.ReadRunFileRequest(part=f"RUN_FILE_{part}", number=taken.run.number)
        return b"".join(
            page.data for page in self.connection.pages(request, api.ReadRunFileResponse)
        )

    def check_in(self, taken):
        return self.connection.call(api.CheckInRequest(lease=taken.lease), api.CheckInResponse).held

    def report(self, taken, output=None, outcome="DONE", log=""):
        """Whether it was accepted. By default the output is right for a made-up sample."""
        output = pd.DataFrame({"id": range(1, 13), "y": 1}) if output is None else output
        first = api.ReportRunRequest(lease=taken.lease, outcome=f"RUN_OUTCOME_{outcome}", log=log)
        return self.connection.upload(first, to_upload(output), api.ReportRunResponse).accepted

    def take_real(self):
        assert self.report(self.take())
        return self.take()
