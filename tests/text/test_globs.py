import itertools
import random

import pytest

from knowledge_check.text.globs import matches

NAMES = ["a", "b", "ab", "a.py", "b a", "[a]", "#a", "!a", "*"]
PATHS = ["/".join(parts) for depth in (1, 2, 3) for parts in itertools.product(NAMES, repeat=depth)]
SEGMENTS = [
    *("a", "b", "*", "**", "?", "??", "a*", "*a", "*.py", "a**y", "[ab]", "[a-b]b", "[!a]", "[^b].py"),
    *("b a", "b\\ a", "\\*", "\\[a]", "\\#a", "\\!a"),
]


def random_pattern(rng):
    segments = rng.choices(SEGMENTS, k=rng.choice([1, 1, 2, 3]))
    end = "" if segments[-1] == "**" else rng.choice(["", "", "/"])
    return rng.choice(["", "", "/"]) + "/".join(segments) + end


def ignored_by_git(sandbox, patterns):
    (sandbox.root / ".git/info/exclude").write_text("\n".join(patterns) + "\n")
    done = sandbox.run("git", "check-ignore", "--stdin", stdin="\n".join(PATHS))
    assert done.returncode in (0, 1), done.stderr
    return set(done.stdout.splitlines())


def test_patterns_match_what_git_ignores(sandbox):
    rng, telling = random.Random(0), 0
    for _ in range(300):
        patterns = [random_pattern(rng) for _ in range(rng.randint(1, 2))]
        expected = ignored_by_git(sandbox, patterns)
        assert {path for path in PATHS if matches(path, patterns)} == expected, patterns
        telling += 0 < len(expected) < len(PATHS)
    assert telling > 200


@pytest.mark.parametrize("patterns", [["a/*", "!a/b"], ["/a*", "!/ab"], ["a/*/*", "!a/b/a*", "a/b/ab"]])
def test_exceptions_match_what_git_ignores(sandbox, patterns):
    assert {path for path in PATHS if matches(path, patterns)} == ignored_by_git(sandbox, patterns)


@pytest.mark.parametrize(
    ("path", "patterns", "expected"),
    [
        ("src/a.py", ["./src"], True),
        ("lib/src/a.py", ["./src"], False),
        ("src/deep/a.py", ["src/**.py"], True),
        ("src/a.py", ["src/**/"], True),
        ("app/[...slug]/page.tsx", ["app/[...slug]/"], True),
        ("app/[[...slug]]/page.tsx", ["app/[[...slug]]/"], True),
        ("#notes#", ["#*#"], True),
        ("vendor/ours.py", ["vendor/", "!ours.py"], False),
        ("migrations/1.sql", ["*.sql", "!migrations/"], False),
        ("new\nline/a.py", ["*.py"], True),
    ],
)
def test_patterns_that_mean_more_here_than_in_git(path, patterns, expected):
    assert matches(path, patterns) == expected


@pytest.mark.parametrize("pattern", ["db\\", "[ab", "[z-a]", "!", pytest.param("*" * 2049, id="overlong")])
def test_an_invalid_pattern_matches_nothing_and_doctor_names_it(box, pattern):
    box.commit({".knowledge-check.yaml": f"mode: on\nignore: ['{pattern}']\n"})
    assert "db/orders.sql" in box.json("status", "--json")["unsettled"]
    assert f"'{pattern[:60]}' matches nothing" in box.cli("doctor").stdout


@pytest.mark.parametrize("pattern", ["[z-a", "*" * 2049], ids=["invalid", "overlong"])
def test_an_invalid_pattern_in_gitattributes_is_passed_over(sandbox, pattern):
    attributes = f"made.py linguist-generated\n{pattern} linguist-generated\n"
    change = sandbox.change({".gitattributes": attributes}, {"made.py": "x = 1\n", "a.py": "y = 1\n"})
    assert change.paths == ("a.py",)
