"""Times the unguarded engines on the benchmark's files, and prints a line of NAME: SECONDS each.

Usage: peers.py scans TABLE WIDTH LINEAR LOGS | load TABLE | tables TABLE
       | auc SOLUTION SUBMISSION [log-loss]
"""

import importlib
import statistics
import sys
import time
from pathlib import Path

COLUMNS = ["x1", "x2", "x3", "x4", "y"]


def report(name, work, runs=15):
    work()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {statistics.median(times)}")


def load(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"Skipped {name}, which {sys.executable} lacks.", file=sys.stderr)
        return None


def margin(x1, x2, x3):
    return 0.3 * x1 - 0.2 * x2 + 0.1 * x3


def scan_numpy(np, columns, logs):
    x1, x2, x3, x4, y = (columns[name] for name in COLUMNS)

    def q3():
        p = 1 / (1 + np.exp(-(margin(x1, x2, x3) + 0.5 * x4)))
        return np.minimum(-np.log(np.where(y == 1, p, 1 - p)), 5).mean()

    report("numpy q1", lambda: ((x1 > 0.5) & (x2 < 0.3)).mean())
    report("numpy q2", lambda: ((margin(x1, x2, x3) > 0.1) == y).mean())
    report("numpy q3", q3, 5)
    names = columns | {"log": np.log, "exp": np.exp}
    if len(y) <= 1_000_000:
        report("numpy 48", lambda: [eval(text, names).clip(0, 2).mean() for text in logs], 5)


def scan_duckdb(duckdb, path):
    base = duckdb.connect()
    base.execute("CREATE TABLE t AS FROM read_csv(?)", [path])
    z = "0.3 * x1 - 0.2 * x2 + 0.1 * x3"
    p = f"1 / (1 + exp(-({z} + 0.5 * x4)))"
    queries = {
        "q1": "(x1 > 0.5 AND x2 < 0.3)::INT",
        "q2": f"(({z} > 0.1) = (y = 1))::INT",
        "q3": f"least(-ln(CASE WHEN y = 1 THEN {p} ELSE 1 - {p} END), 5)",
    }
    for name, text in queries.items():
        sql = f"SELECT avg({text}) FROM t"
        report(f"DuckDB {name}", lambda sql=sql: base.execute(sql).fetchall(), 5)


def scan_polars(pl, path, width, expressions):
    wide = width == "float64"
    table = pl.read_csv(path).cast(pl.Float64 if wide else pl.Float32)
    table = (table if wide else table.cast({"y": pl.Boolean})).rechunk().lazy()
    x1, x2, x3, x4, y = map(pl.col, COLUMNS)
    p = 1 / (1 + (-(margin(x1, x2, x3) + 0.5 * x4)).exp())
    y = y == 1 if wide else y
    names = dict(zip(COLUMNS, (x1, x2, x3, x4, y)))
    queries = {
        "q1": [(x1 > 0.5) & (x2 < 0.3)],
        "q2": [(margin(x1, x2, x3) > 0.1) == y],
        "q3": [(-pl.when(y).then(p).otherwise(1 - p).log()).clip(upper_bound=5)],
        "64 at once": [eval(text, names) for text in expressions],
    }
    for name, parts in queries.items():
        query = table.select(part.mean().alias(str(i)) for i, part in enumerate(parts))
        report(f"polars {name}", lambda query=query: query.collect(engine="streaming"))


def scans(path, width, *lists):
    linear, logs = (Path(each).read_text().splitlines() for each in lists)
    if width == "float64" and (np := load("numpy")):
        table = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
        scan_numpy(np, {name: np.ascontiguousarray(v) for name, v in zip(COLUMNS, table)}, logs)
    if width == "float64" and (duckdb := load("duckdb")):
        scan_duckdb(duckdb, path)
    if pl := load("polars"):
        scan_polars(pl, path, width, linear)


def tables(path):
    if pl := load("polars"):
        table = pl.read_csv(path).rechunk().lazy()
        keys = [(pl.col(name) * bins).cast(pl.Int32) for name, bins in (("x1", 40), ("x2", 25))]
        for name, parts in ("counts", [pl.len()]), ("means", [pl.len(), pl.col("x3").mean()]):
            query = table.group_by(keys).agg(parts)
            for engine in "in-memory", "streaming":
                report(f"polars {engine} {name}", lambda q=query, e=engine: q.collect(engine=e))


def load_table(path):
    if pd := load("pandas"):
        report("pandas", lambda: pd.read_csv(path), 3)


def auc(solution_path, submission_path, also=""):
    pd, metrics = load("pandas"), load("sklearn.metrics")
    if not (pd and metrics):
        return
    solution = pd.read_csv(solution_path)

    def score():
        both = solution.merge(pd.read_csv(submission_path), on="id", validate="1:1")
        if also:
            metrics.log_loss(both["y_x"], both["y_y"])
        return metrics.roc_auc_score(both["y_x"], both["y_y"])

    report("pandas and scikit-learn", score, 5)


if __name__ == "__main__":
    {"scans": scans, "load": load_table, "auc": auc, "tables": tables}[sys.argv[1]](*sys.argv[2:])
