"""Every strategy and every kind of tunneling, side by side, as tables and a plot.

    python -m benchmarks.focus_ablation DATA_FOLDER [--plot docs/images/ablation.png]

Strategies run for 500 fetches from near and far seeds, and the baselines are never cut off.
Tunneling runs from the near seeds until the crawl ends by itself.
"""

import argparse
import math
from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.focus import BUDGET, Run, means, trials
from tussah_core.topic.schema import Crawl

STRATEGIES = {
    "focused": Crawl(),
    "focused, ε = 0": Crawl(epsilon=0),
    "best-first": Crawl(strategy="best-first", tunneling="fixed", tunnel_steps=BUDGET),
    "bfs": Crawl(strategy="bfs", tunneling="fixed", tunnel_steps=BUDGET),
    "dfs": Crawl(strategy="dfs", tunneling="fixed", tunnel_steps=BUDGET),
}
TUNNELING = {
    "variable, 2 steps": Crawl(),
    "fixed, 2 steps": Crawl(tunneling="fixed"),
    "variable, 1 step": Crawl(tunnel_steps=1),
    "fixed, 1 step": Crawl(tunneling="fixed", tunnel_steps=1),
    "none": Crawl(tunneling="none"),
}

Results = dict[str, dict[str, list[Run]]]  # By graph, then by setting.


def recall_curve(runs: list[Run], fetches: int) -> list[float]:
    curves = [
        np.cumsum(run.hits + [False] * (fetches - len(run.hits))) / run.targets for run in runs
    ]
    return list(np.mean(curves, axis=0))


def ending(runs: list[Run]) -> tuple[int, float]:
    """The mean number of fetches when the crawl ends, and the mean recall then."""
    fetches = round(mean(len(run.hits) for run in runs))
    return fetches, mean(sum(run.hits) / run.targets for run in runs)


def print_tables(strategies: Results, tunneling: Results) -> None:
    print("| Graph | Strategy | Harvest | Recall | Kept F1 |\n|---|---|---|---|---|")
    for graph, settings in strategies.items():
        for name, runs in settings.items():
            figures = "{harvest:.3f} | {recall:.3f} | {kept_f1:.3f}".format(**means(runs))
            print(f"| {graph} | {name} | {figures} |")
    print("\n| Graph | Tunneling | Fetches at the end | Recall at the end |\n|---|---|---|---|")
    for graph, settings in tunneling.items():
        for name, runs in settings.items():
            print("| {} | {} | {:,} | {:.3f} |".format(graph, name, *ending(runs)))


def plot(strategies: Results, tunneling: Results, path: Path) -> None:
    figure = Figure(figsize=(10, 3.6 * len(strategies)), layout="constrained")
    rows = figure.subplots(len(strategies), 2, squeeze=False)
    for graph, (left, right) in zip(strategies, rows, strict=True):
        for name, runs in strategies[graph].items():
            left.plot(recall_curve(runs, BUDGET), label=name)
        for name, runs in tunneling[graph].items():
            right.plot(*ending(runs), "o", markersize=9, label=name)
        right.set_xlim(left=0)
        label(left, f"{graph}: strategies")
        label(right, f"{graph}: where each kind of tunneling ends")
        left.set_ylim(0, 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)


def label(axes: Axes, title: str) -> None:
    axes.set(title=title, xlabel="pages fetched", ylabel="recall")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/ablation.png"))
    args = parser.parse_args()
    strategies: Results = defaultdict(lambda: defaultdict(list))
    tunneling: Results = defaultdict(lambda: defaultdict(list))
    for trial in trials(args.folder):
        for name, settings in STRATEGIES.items():
            strategies[trial.graph][name] += [trial.crawl(s, settings) for s in trial.starts]
        for name, settings in TUNNELING.items():
            tunneling[trial.graph][name].append(trial.crawl("near", settings, math.inf))
    print_tables(strategies, tunneling)
    plot(strategies, tunneling, args.plot)


if __name__ == "__main__":
    main()
