"""What can be told about someone's hook without running it. In doubt, the answer is no."""

from __future__ import annotations

import re
import shutil
import subprocess

from knowledge_check.setup.scripts import SHELL, call_pattern, holds_our_script, without_comments

_QUOTE_OR_COMMENT = rb"""(?<!\S)#.*|\\.|'([^']*)'|"((?:[^"\\]|\\[\s\S])*)\""""
_STARTS_A_PROGRAM = rb"\bexec +\S|\b(?:python|ruby|perl|node|deno|php|lua|tclsh)[\d.]*(?!\S)"
_FAILS = rb"\b(?:exit|return)\b(?! +0\b)|\$\?|(?:^|[{;\n]) *(?:false|die|fail|abort|\w+=)"


def stays_in_the_shell(script: bytes) -> bool:
    """A file may start as a shell script only to hand itself to another language."""
    text = re.sub(rb"""["']""", b"", without_comments(script))
    text = re.sub(rb"\$\([^()]*\)", b"_", text)
    for command in re.split(rb"[\n;&|]", text):
        runner, *names_itself = re.split(rb" \$\{?0\}?(?!\S)", command, maxsplit=1)
        if names_itself and re.search(_STARTS_A_PROGRAM, runner) and not re.search(rb"\b" + SHELL, runner):
            return False
    # However it hands itself over, the other language seldom parses. bash reads the most dialects.
    bash = shutil.which("bash")
    parse = [bash or "", "-O", "extglob", "-n"]
    script = script.replace(b"\r", b"")
    return not bash or not subprocess.run(parse, input=script, capture_output=True, check=False).returncode


def passes_on_refusal(script: bytes, stage: str, *, errexit: bool = False) -> bool:
    """Whether a shell script reaches its call of the check, and fails when that does."""
    if holds_our_script(script, stage):
        return True
    errexit = errexit or bool(re.match(rb"#!.* -[a-z]*e", script))
    text = _bare_commands(script)
    for call in re.finditer(rb"(?:%b)([^\n;]*)" % call_pattern(stage), text):
        before, after = text[: call.start()], text[call.end() :]
        for switch in re.findall(rb"\bset\b[^\n;]{0,200}? ([-+])(?:[a-z]*e|o errexit)", before):
            errexit = switch == b"-"
        if _is_reached(before) and _failure_counts(before, call[1], after, errexit):
            return True
    return False


def _bare_commands(script: bytes) -> bytes:
    """One to a line, with no comments or redirections, and each quoted text as one word."""

    def as_word(found: re.Match[bytes]) -> bytes:
        quoted = found[1] or found[2] or b""
        return quoted if b"knowledge" in quoted else re.sub(rb"[^\w$?-]", b"_", quoted)

    text = re.sub(_QUOTE_OR_COMMENT, as_word, script.replace(b"\r", b"").replace(b"\\\n", b" "))
    return re.sub(rb"(?<=[|&])\s*\n|[<>]&|&>", b" ", text.replace(b"\t", b" "))


def _is_reached(before: bytes) -> bool:
    depth = 0
    for command in re.split(rb"[\n;]", before)[:-1]:
        if not depth and re.match(rb" *(?:exit\b|exec +[^\d<> ])", command):
            return False
        depth += len(re.findall(rb"(?<!\S)(?:if|case|do|\{|\()(?!\S)", command))
        depth -= len(re.findall(rb"^ *(?:fi|esac|done|\}|\))(?!\S)", command))
    return True


def _failure_counts(before: bytes, tail: bytes, after: bytes, errexit: bool) -> bool:
    head = re.split(rb"[\n;]", before)[-1]
    tail, has_handler, handler = tail.partition(b"||")
    is_only_named = re.search(rb"\b(?:echo|printf) [^|&]*$", head)
    if is_only_named or re.search(rb"(?<!&)&(?!&)", tail) or (b"|" in tail and b"pipefail" not in before):
        return False
    if re.search(rb"\bexec [^|&]*$", head):
        return True
    if has_handler:
        block = (handler + after).partition(b"}")[0] if b"{" in handler else handler
        return bool(re.search(_FAILS, block))
    if re.match(rb" *(?:if|elif) ", head):
        return bool(re.search(_FAILS, re.split(rb"\bfi\b", after)[0]))
    if errexit and b"&&" not in tail:
        return True
    # Otherwise the next command has to use the status, or there has to be none.
    after = re.sub(rb"(?s)\A(?:[\s;]*+(?:else|elif)\b.*?\bfi\b|(?>[\s;]*?;;).*?\besac\b)", b"", after)
    return bool(re.match(rb"(?:[\s;})]|fi\b|esac\b)*+(?:\Z|exit *(?:[\n;]|\Z)|(?!echo)[^\n;]*\$\?)", after))
