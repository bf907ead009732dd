"""Comments that a compiler, a runner or a generator acts on. Changing one can alter behaviour."""

import re

_DIRECTIVES = (
    r"#\W{0,5}(?:frozen_string_literal|(?:en)?coding):",  # Ruby, Python
    r"# (?:MAGIC|tags:|dependencies =|requires-python =)",  # Databricks, a notebook's cell, inline metadata
    r"# ?(?:syntax|escape)=",  # Dockerfile
    r"#(?:SBATCH|PBS|BSUB)\b|#['*] @(?:get|post|put|delete|patch|filter)\b",  # job schedulers, plumber
    r"// ?\+\w+[: ]|//export |// Output:|/[/*]\s*#(?:cgo|define|include)\b",  # Go
    r"/// *<reference |/[/*]+\s*@(?:jsx|jest-environment|vitest-environment)",  # JavaScript
    r"-- ?(?:\+\w+ |migrate:|changeset |rollback |name: )",  # migration tools, sqlc
)


def is_directive(comment: str) -> bool:
    return bool(re.match("|".join(_DIRECTIVES), comment))
