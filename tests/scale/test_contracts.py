"""The embedded pair's own tests, run again on each server and on both."""

import subprocess
import sys

import pytest

CATALOG = [
    "duplicates/test_edits.py",
    "duplicates/test_groups.py",
    "ranking/test_usage.py",
    "exchange",
    "console/test_topics.py",
    "console/test_review.py",
    "search/test_corrections.py",
    "search/test_indexer.py",
]
ENGINE = [
    "search/test_engine.py",
    "search/test_queries.py",
    "search/test_languages.py",
    "search/test_indexer.py",
    "console/test_topics.py",
]
WHOLE = [
    "search/test_facets.py",
    "search/test_clean_facets.py",
    "search/test_found_facets.py",
    "search/test_variants.py",
    "search/test_terms.py",
    "search/test_typed_price.py",
    "search/test_api.py",
    "site/test_pages.py",
    "site/test_terms.py",
    "ranking/test_after_a_crawl.py",
    "console/test_topics.py",
    "console/test_verdicts.py",
    "scale/test_console.py",
    "console/test_records.py",
]
# It replaces the catalog by deleting the data folder.
SQLITE_ONLY = "test_a_missing_index_and_a_replaced_catalog_are_noticed"
FIXTURES = {"postgres": "postgres_server", "opensearch": "opensearch_url"}


@pytest.mark.parametrize(
    ("servers", "paths"),
    [(["postgres"], CATALOG), (["opensearch"], ENGINE), (["postgres", "opensearch"], WHOLE)],
    ids=["postgres", "opensearch", "both"],
)
def test_the_same_tests_pass(servers, paths, request):
    # In a process of their own, they keep the fixtures of their folders.
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "tests.scale.backends"]
    command += [f"--{name}={request.getfixturevalue(FIXTURES[name])}" for name in servers]
    command += ["-k", f"not {SQLITE_ONLY}", *(f"tests/{path}" for path in paths)]
    assert subprocess.run(command, cwd=request.config.rootpath).returncode == 0
