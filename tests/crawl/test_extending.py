"""The examples of docs/extending.md, as they are printed."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.crawl.web import product

PAGE = Path(__file__).parents[2] / "docs" / "extending.md"


def test_the_examples_work_together(project):
    files = re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert len(files) == PAGE.read_text("utf-8").count("```") / 2
    for name, text in files:
        (project.home.root / name).parent.mkdir(exist_ok=True)
        (project.home.root / name).write_text(text.replace('"silk"', '"trial"'))
    site = project.site(
        {
            "/": product("twill - free shipping", 88, "/voucher") + '<div data-product="/hidden">',
            "/voucher": product("voucher"),
            "/hidden": product("hidden"),
        }
    )
    project.set(seeds=[site.url])
    subprocess.run([sys.executable, "run.py"], cwd=project.home.root, check=True, timeout=120)

    assert project.products() == {"twill", "hidden"}
    assert {hit.headers["Accept-Language"] for hit in site.hits} == {"zh-CN"}
    assert json.loads((project.home.root / "stats.json").read_text())["tussah/pages"] == 3
    assert json.loads(project.run("tussah", "search", "trial", "twill", "--json"))["total"] == 1
