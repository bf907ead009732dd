import random

import pytest

from knowledge_check.change.reading import read_change
from knowledge_check.settings.schema import Settings


def module(bodies, indent="    "):
    return "\n\n".join(
        f"def {name}():\n" + "".join(f"{indent}{line}\n" for line in body) for name, body in bodies.items()
    )


@pytest.mark.parametrize("seed", range(5))
def test_settled_lines_survive_random_rewrites_of_history(sandbox, seed):
    rng = random.Random(seed)
    start = {
        f"step{n}": [f"first{n}()", *(f"middle{n}_{m}('x')" for m in range(8)), f"last{n}()"]
        for n in range(5)
    }
    mine, theirs = ({name: list(body) for name, body in start.items()} for _ in range(2))
    sandbox.commit({"a.py": module(start)})
    sandbox.git("checkout", "-qb", "work")
    for _ in range(3):
        mine[rng.choice(list(mine))].insert(1, f"check({rng.randrange(2)})")
        sandbox.commit({"a.py": module(mine)})

    def branch_diff():
        return read_change(sandbox.repository, sandbox.git("merge-base", "main", "work"), "work", Settings())

    settled = branch_diff().marks
    for number in range(4):
        sandbox.git("checkout", "-q", "main")
        theirs[rng.choice(list(theirs))].insert(-1, f"upstream{number}()")
        sandbox.commit({"a.py": module(theirs)})
        sandbox.git("checkout", "-q", "work")
        sandbox.git(rng.choice(["rebase", "merge"]), "-q", "main")
        if rng.random() < 0.5:
            sandbox.git("reset", "-q", "--soft", "main")
            sandbox.git("commit", "-qm", "squashed")
        assert branch_diff().marks == settled

    reformatted = (sandbox.root / "a.py").read_text().replace("    ", "\t").replace("'", '"')
    sandbox.commit({"a.py": None, "pkg/b.py": reformatted})
    assert not branch_diff().without(settled).files
    sandbox.commit({"pkg/b.py": reformatted.replace("\tcheck(", "\tcheck(9)\n\tcheck(", 1)})
    assert branch_diff().without(settled).size == 1
