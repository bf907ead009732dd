"""What is told from a hook's text is what the shell then does."""

import shutil
import subprocess

import pytest

from knowledge_check.setup.shell_text import passes_on_refusal, stays_in_the_shell

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


@pytest.mark.parametrize(
    "script",
    [
        "CALL",
        "CALL\ntrue\n",
        "CALL; echo done",
        "CALL # that's all\n\n# really\n",
        'CALL "$@" 2>&1 </dev/null\n',
        "CALL || true",
        "CALL || :\nexit $?",
        "CALL || exit 0",
        'CALL || echo "exit 1; it failed"',
        "CALL || exit\ntrue",
        "CALL ||\n  exit 1\ntrue",
        "CALL \\\n  || exit $?\ntrue",
        "CALL || { echo no; exit 1; }\ntrue",
        "CALL || { echo no; }\ntrue",
        "CALL || status=1\ntrue\nexit $status",
        "CALL\nstatus=$?\ntrue\nexit $status",
        'CALL\necho "got $?"',
        "CALL\nexit",
        "CALL\nexit 0",
        "CALL && echo fine",
        "CALL &",
        "CALL | cat",
        "set -eo pipefail\nCALL | cat\ntrue",
        "echo refs | CALL",
        "set -eu\nCALL\ntrue",
        "set -o errexit\nCALL\ntrue",
        "set -e\nset +e\nCALL\ntrue",
        "set -e\nCALL && echo fine\ntrue",
        "exec CALL\ntrue",
        "exec </dev/null\nCALL",
        "exit 0\nCALL",
        "exec true\nCALL",
        '[ -z "$CI_X" ] || exit 0\nCALL',
        "if false; then\nexit 0\nfi\nCALL",
        "if true; then\n  CALL\nelse\n  echo missing\nfi\n",
        "if true; then CALL; fi\ntrue",
        "if ! CALL; then\n  echo no\n  exit 1\nfi\ntrue",
        "if ! CALL; then echo no; fi",
        "case a in\n  a) CALL ;;\n  *) true ;;\nesac",
        'echo "Remember to run CALL"',
        "sh -c 'CALL'",
    ],
)
def test_a_refusal_is_passed_on_when_the_script_really_fails(tmp_path, script):
    program = tmp_path / "knowledge-check"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    script = script.replace("CALL", f"{program} hook pre-push")
    fails = subprocess.run(["bash", "-c", script], capture_output=True, check=False).returncode != 0
    for text in (script, script.replace("\n", "\r\n")):
        assert passes_on_refusal(text.encode(), "pre-push") == fails


@pytest.mark.parametrize(
    ("script", "stays"),
    [
        ('"exec" "python3" "$0" "$@"\nimport lint', False),
        ("'exec' python3 \"${0}\" # not sh\nimport lint", False),
        ('# \\\nexec tclsh "$0" ${1+"$@"}\nputs lint', False),
        ('ruby -x "$0" "$@"; exit\n#!ruby\nputs 1', False),
        ('""":"\nme=$0; exec python3 "$me"\n"""\nprint("lint")', False),
        ('[ "$BASH" ] || exec bash "$0" "$@"\nfiles=(a b)', True),
        ('[ "$AGAIN" ] || AGAIN=1 exec "$0" "$@"', True),
        ('echo "running $0 $*"\nexec ./run "$(basename "$0")" "$@"', True),
        ('log "$0" "$@"', True),
        ('exec "$(dirname "$0")/lint" "$@"', True),
        ('exec $(dirname $0 )/lint "$@"', True),
    ],
)
def test_a_script_that_hands_itself_over_is_not_a_shell_script(script, stays):
    assert stays_in_the_shell(script.encode()) == stays
