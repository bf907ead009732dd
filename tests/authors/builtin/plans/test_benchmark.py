import json

from click.testing import CliRunner

from benchmarks.plans import main
from tests.authors.builtin.plans.samples import PATH, PLAN


def run(*args):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_clones_and_loose_files_are_both_measured(sandbox, tmp_path):
    sandbox.commit({PATH: PLAN, "README.md": PLAN})
    (tmp_path / "loose").mkdir()
    (tmp_path / "loose" / "one.md").write_text(PLAN, encoding="utf-8")
    (tmp_path / "loose" / "two.md").write_text("Just do it.")
    output = run("run", tmp_path, "repo", "loose")
    assert "| repo | 1 | 100% |" in output
    assert "| loose | 2 | 50% |" in output


def test_verdicts_are_scored_against_keys_that_the_judge_never_sees(sandbox, tmp_path):
    sandbox.commit({PATH: PLAN})
    sample = tmp_path / "sample"
    run("export", tmp_path, "repo", "--to", sample)
    assert not any("As the plan states" in page.read_text("utf-8") for page in sample.rglob("*.md"))
    keys = json.loads((sample / "judge.keys.json").read_text())["keys"]
    verdicts = [
        {"id": 1, "answer": keys["1"]["accept"][0], "ambiguous": False, "worth": True},
        {"id": 2, "answer": "F", "ambiguous": False, "worth": False},
    ]
    (sample / "judge" / "verdicts-1.jsonl").write_text("\n".join(map(json.dumps, verdicts)))
    (sample / "guesses.json").write_text("{}")
    assert "| all | 2 | 1 | 50% |" in run("verdicts", sample)
