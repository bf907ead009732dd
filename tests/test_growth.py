"""Repository text costs time in proportion to its length.

Nothing here races the clock. Each limit is on CPU time and is many times what the work needs, while the
fault that it guards against needs minutes.
"""

import re

import pytest

from benchmarks.growth import patterns, workloads
from benchmarks.growth.patterns import cpu_limit
from knowledge_check.authors.builtin.plans.outline import read_outline
from knowledge_check.change import plans
from knowledge_check.change.snapshot import Snapshot
from knowledge_check.change.work import WorkFinder
from knowledge_check.errors import UsageError
from knowledge_check.logbook.reading import read_log
from knowledge_check.settings.schema import Settings
from knowledge_check.settings.sources import parse_settings
from knowledge_check.text.globs import matches


def test_no_regular_expression_outgrows_its_input():
    uses = list(patterns.uses())
    assert len(uses) > 100
    assert [(use.place, attack) for use in uses if (attack := patterns.worst(use))] == []


@pytest.mark.parametrize("pattern", [r"\w+\.md", r"(?m)^\s*- ", r"(a+)+b"])
def test_the_search_for_slow_patterns_finds_them(pattern):
    assert patterns.worst(patterns.Use("", re.compile(pattern), "search"))


def test_a_plan_and_a_backlog_of_huge_words_and_blank_lines(sandbox):
    text = "".join(workloads.PLANS[name](300_000) for name in ("one word", "blank lines", "one paragraph"))
    backlog = f"- [ ] S-1: Queue | plan:{workloads.PLAN}" + "\n" * 300_000 + "End\n"
    sandbox.commit({workloads.PLAN: text.encode(), "docs/backlog.md": backlog.encode()})
    finder = WorkFinder(Snapshot(sandbox.repository, "HEAD"), Settings())
    with cpu_limit(20):
        work = finder.current("S-1")
        assert (work.plan, work.in_progress, finder.background(work, text)) == (workloads.PLAN, True, [])
        assert len(plans.passages(text)[-1][1]) > 20_000


@pytest.mark.parametrize("shape", ["lazy quote", "padded tables", "open link title"])
def test_markdown_that_the_parser_alone_is_slow_on(shape):
    with cpu_limit(20):
        assert read_outline(workloads.PLANS[shape](100_000)).children[0].text == "Queue the refunds"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (workloads.alias_tower(0, "ignore"), "line 1.*aliases"),
        (workloads.alias_tower(0, "version"), "aliases"),
        (workloads.alias_row(20_000, "ignore"), "aliases"),
        ("ignore: &a [*a]", "recursive"),
        ("ignore: " + "[" * 50_000, "nests"),
        ("ignore: [&a0 []" + "".join(f", &a{n + 1} [*a{n}]" for n in range(60)) + "]", "nests"),
        ("#" * 1_000_001, "over 1,000,000 characters"),
    ],
    ids=["tower", "tower as the version", "row", "loop", "nesting", "nesting by alias", "length"],
)
def test_settings_past_the_limits_are_refused(text, cause):
    with cpu_limit(5), pytest.raises(UsageError, match=cause):
        parse_settings(text, "file", personal=False)


def test_modest_aliases_work():
    paths = [f"generated/{n}/**" for n in range(500)]
    text = f"ignore: &paths [{', '.join(paths)}]\ninclude: *paths\ncooldown: &n 5\nmin_lines: *n\n"
    expected = {"ignore": tuple(paths), "include": tuple(paths), "cooldown": 5, "min_lines": 5}
    assert parse_settings(text, "file", personal=False) == expected
    assert read_log("---\ndate: 2026-01-02\nresult: pass\nfiles: &f [a]\nin_scope: *f\n---\n").in_scope == (
        "a",
    )


def test_front_matter_past_the_limits_is_read_line_by_line():
    with cpu_limit(5):
        assert plans.is_draft(f"---\n{workloads.alias_tower(0, 'status')}draft: true\n---\n")
        assert not plans.is_draft(workloads.PLANS["alias tower"](0))
        log = workloads.LOGS["alias row"](20_000)
        assert len(read_log(log).developer) < len(log)


@pytest.mark.parametrize("wildcards", ["*a" * 30, "**a" * 30, "**/" * 30, "**/a*/" * 15])
def test_many_wildcards(wildcards):
    path = "a" * 40 + "/" + "a/" * 40
    with cpu_limit(5):
        assert matches(f"{path}{'a' * 40}b", [f"{wildcards}*b"])
        assert not matches(f"{path}{'a' * 40}", [f"{wildcards}*b"])


def test_a_pattern_that_would_never_finish_is_refused():
    with cpu_limit(20), pytest.raises(UsageError, match="too many wildcards"):
        matches("a" * 200_000 + "/b", ["*a" * 30 + "b"])
