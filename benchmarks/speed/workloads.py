"""Generated repositories and changes."""

from __future__ import annotations

import subprocess

from tests.support.sandbox import Sandbox

FUNCTION_LINES = 10


def module(lines: int, salt: object) -> str:
    """Python with guards, calls and failures. A new salt gives new statements, not just new names."""
    return "".join(
        f"def charge_{salt}_{n}(order, amount):\n"
        f"    if amount > {100 + n}:\n"
        f'        raise LimitError("over the limit for {salt}")\n'
        "    ledger.record(order, amount)\n"
        f"    if order.is_gift_{salt} and amount <= 50:\n"
        "        return wallet.credit(order.user, amount)\n"
        f"    if order.is_frozen_{salt}:\n"
        "        return None\n"
        f"    fee = fees_{salt}.lookup(order.region, amount)\n"
        f"    return gateway_{salt}.charge(order, amount + fee)\n"
        for n in range(lines // FUNCTION_LINES)
    )


def modules(lines: int, files: int, salt: object) -> dict[str, str]:
    return {f"shop/part_{n}.py": module(lines // files, f"{salt}_{n}") for n in range(files)}


def schema(salt: object) -> dict[str, str]:
    """A change on which the built-in author has no graded question."""
    return {"schema.sql": "".join(f"ALTER TABLE orders ADD field_{salt}_{n} integer;\n" for n in range(50))}


def add_to_main(box: Sandbox, files: dict[str, str]) -> None:
    """Commit many files quickly, and move the working branch there."""
    stream = [
        "commit refs/heads/main\ncommitter T <t@example.invalid> 0 +0000\ndata 0\nfrom refs/heads/main^0\n"
    ]
    stream += (f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    subprocess.run(
        ["git", "fast-import", "--quiet"],
        input="".join(stream).encode(),
        cwd=box.root,
        env=box.env,
        check=True,
    )
    box.git("reset", "-q", "--hard", "main")
