"""Speed at the size of a course: python -m tests.benchmarks.course [posts] [digits] [separation]

File to JSON is timed as whole processes, in turns with a script that does the same with scikit-learn.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from linviz.core.features.words import count_words
from linviz.core.separation.verdict import separation
from linviz.core.work import complete
from tests.benchmarks.course_data import digits, posts
from tests.core.samples import dataset

LAM = 0.001
TURNS = 3
EQUAL = 1e-6  # the share by which equal costs may differ

PEER = """
import json, sys
import numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression

x, lam, tolerance = pd.read_csv(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
y = x.pop("label").to_numpy()
if "text" in x:
    from sklearn.feature_extraction.text import CountVectorizer
    x = CountVectorizer(dtype=float).fit_transform(x["text"])
model = LogisticRegression(C=1 / (2 * lam * len(y)), tol=tolerance, max_iter=10_000).fit(x, y)
cost = lam * (model.coef_**2).sum() - model.predict_log_proba(x)[np.arange(len(y)), y].mean()
print(json.dumps({"cost": cost, "bias": model.intercept_.tolist(), "weights": model.coef_.tolist()}))
"""


def clocks():
    """CPU time, with that of child processes, and wall time."""
    return np.array([sum(os.times()[:4]), time.perf_counter()])


def shown(seconds):
    return "{:.2f} s CPU, {:.2f} s wall".format(*seconds)


def run(*arguments):
    """The times taken, and the cost reached."""
    began = clocks()
    printed = subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True).stdout
    return clocks() - began, json.loads(printed)["cost"]


def loosest(command, cost):
    """The command with the loosest tolerance that reaches this cost, and what its run gave."""
    for tolerance in (2e-2, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8):
        if (result := run(*command, tolerance))[1] < cost * (1 + EQUAL):
            break
    return (*command, tolerance), result


def file_to_json(name, table, flags, target):
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "data.csv"), index=False)
        ours = ("-m", "linviz", "fit", path, "--lam", LAM, "--json", *flags)
        first = run(*ours)
        rivals = {
            "linviz": (ours, first),
            "linviz, stopped at an equal cost": loosest((*ours, "--tolerance"), first[1]),
            "scikit-learn": loosest(("-c", PEER, path, LAM), first[1]),
        }
        turns = [[result[0] for _, result in rivals.values()]]
        turns += [[run(*command)[0] for command, _ in rivals.values()] for _ in range(TURNS - 1)]
    times = np.median(turns, axis=0)
    print(f"{name}, file to JSON (target {target}×)")
    for (who, (_, (_, cost))), taken in zip(rivals.items(), times, strict=True):
        print(f"  {who:34}{shown(taken)}, cost {cost:.8f}, times as fast {(times[-1] / taken).round(2)}", flush=True)


def fit_posts():
    texts, labels = posts(4_000)
    file_to_json("4,000 posts", pd.DataFrame({"text": texts, "label": labels}), ["--text", "text"], target=2)


def fit_digits():
    x, labels = digits(10_000)
    for name, pixels in (("0 to 255", x.astype(int)), ("0 to 1", (x / 255).round(3))):
        table = pd.DataFrame(pixels).add_prefix("pixel").assign(label=labels)
        file_to_json(f"10,000 digits, {name}", table, ["--no-separation"], target=3)


def separation_tests():
    cases = {f"10,000 digits, {wrong:.0%} wrong": dataset(*digits(10_000, wrong=wrong)) for wrong in (0, 0.03, 0.15)}
    for twice in (0, 30):
        texts, labels = posts(11_000, cross_posted=twice)
        cases[f"11,000 posts, {twice} cross-posted"] = dataset(complete(count_words(texts))[0], labels)
    for name, data in cases.items():
        began = clocks()
        print(f"Separation, {name}: {complete(separation(data))} in {shown(clocks() - began)}", flush=True)


if __name__ == "__main__":
    parts = {"posts": fit_posts, "digits": fit_digits, "separation": separation_tests}
    for part in sys.argv[1:] or parts:
        parts[part]()
