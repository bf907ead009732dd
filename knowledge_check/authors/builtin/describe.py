"""Code, facts and events in words that can be read in seconds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from knowledge_check.authors.builtin.tracing import facts
from knowledge_check.authors.builtin.tracing.behaviour import Behaviour
from knowledge_check.authors.builtin.tracing.facts import Facts, TestSubject, Value
from knowledge_check.authors.builtin.tracing.interpreter import Event
from knowledge_check.authors.builtin.tracing.memory import FALSY, TRUTHY
from knowledge_check.authors.builtin.tracing.stretches import decides
from knowledge_check.syntax.functions import last_name
from knowledge_check.syntax.language import Flow
from knowledge_check.syntax.steps import Step

LONGEST_CODE = 52
LONGEST_SUBJECT = 64
MOST_FACTS = 3
ESCAPES = "passes the error on to its caller"
FIXED = {"break": "leaves the loop", "continue": "skips to the loop's next pass"}

_MESSAGE = r"""(?:\b[fr]|\$)?(?<!\\)(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)"""
_GROUP = r"(?<=[\w>!\])])(?: (?=\{))?[(\[{]((?:[^()\[\]{}]|[(\[{][^()\[\]{}]*[)\]}])*)[)\]}]"
_LOGS = (
    r"(?i)(^|[._:>])_?(log|logger|logging|console|tracing|warnings|slog|std(err|out))(\(\))?(\.|::|->)"
    r"|^(e?print|fmt\.F?print|f?printf|puts|warn|debug|trace|info|error!|log)|\blog_?[a-z]|\.(debug|info|warn\w*)$"
)
_CHECKS = r"(?i)assert|^(len|str|int|bool|isinstance|getattr|make|super)$"


def code(text: str) -> str:
    return f"`{text}`"


@lru_cache(maxsize=4096)
def shortened(text: str, longest: int = LONGEST_CODE) -> str:
    """Code with its messages hidden and, if it is long, the inside of its brackets. Empty if still long."""
    text = re.sub(
        _MESSAGE, lambda found: '"…"' if found[0].count(" ") > 1 else found[0].replace("`", '"'), text
    )
    text = re.sub(r"(?<=[(\[]) | (?=[)\]]|\.\w)|, ?(?=[)\]])", "", text).replace('("…")', "(…)")
    while len(text) > longest:
        groups = [group for group in re.finditer(_GROUP, text) if len(group[1]) > 1]
        if not groups or len(groups) > longest:  # so many could never be made to fit
            return ""
        widest = max(groups, key=lambda group: len(group[1]))
        text = f"{text[: widest.start(1)]}…{text[widest.end(1) :]}"
    is_unreadable = (
        text.count("…") > 1 or re.search(r"…\) [-+*/?&|]", text) or not re.search(r"\w.*…|^[^…]*$", text)
    )
    return "" if is_unreadable or re.search(r"`|//|/\* | # |=> ", text) else text


def may_coincide(phrase: str, other: str) -> bool:
    """Whether two phrases could be the same once what `brief` hid is put back."""
    pairs = ((phrase, other), (other, phrase))
    return phrase == other or any(
        "…" in a and b.startswith(a.partition("…")[0].rstrip('"')) for a, b in pairs
    )


def statement(step: Step) -> str:
    """A plain statement as code, to say where something is; empty if it has no short form."""
    step = step.parts[0] if step.kind == "propagate" else step
    is_plain = step.kind in ("call", "assign", "return") and not decides(step) and not is_logging(step.name)
    shown = shortened(step.text.rstrip(";"), 40) if is_plain else ""
    return code(shown) if shown and '"…"' not in shown else ""


def is_typable(kind: str, value: float | str, longest: int) -> bool:
    return (
        kind in ("number", "string")
        and len(str(value)) <= longest
        and bool(re.fullmatch(r"[\w./:+-]+", str(value)))
    )


def infinitive(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    return f"{'pass' if verb == 'passes' else verb[:-1]} {rest.replace(' and returns', ' and return')}"


def listed(phrases: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(phrases[:-1])} {word} {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=4096)
def is_logging(callee: str) -> bool:
    return bool(re.search(_LOGS, callee))


def is_error(event: Event, flow: Flow) -> bool:
    returned = event.held.text if event.held and event.step.kind == "return" else ""
    return event.step.kind == "raise" or bool(flow.error_value and re.search(flow.error_value, returned))


def action(event: Event, flow: Flow) -> str:
    """What the function does, such as "returns `None`". Empty for what is minor or has no short form."""
    step, held = event
    if step.kind == "raise" and (held or step.text.rstrip(";") in ("raise", "throw")):
        return ESCAPES
    if step.kind == "raise":
        return f"{flow.raises} {'an error' if step.name in ('', 'Error') else code(step.name)}"
    if step.kind == "return":
        if is_error(event, flow):
            return "returns an error"
        return _with("returns", held.text) if held else "returns early"
    if step.kind == "call":
        is_minor = is_logging(step.name) or re.search(_CHECKS, last_name(step.name))
        return "" if is_minor else _with("calls", step.text)
    if step.kind == "assign" and held:
        target = "" if "," in step.name else shortened(step.name, 30)
        return _with(f"sets {code(target)} to", held.text) if target and target != held.text else ""
    if step.kind in ("bind", "defer"):
        return _with("runs", step.text.rstrip(";"))
    named = {"goto": f"jumps to {code(step.name)}", "stop": f"aborts with {code(step.name)}"}
    return (FIXED | named).get(step.kind, "")


def suppositions(behaviour: Behaviour, supposed: Facts) -> list[str]:
    """Each fact in words; nothing if any of them cannot be put briefly and without doubt."""
    names = [_name(subject) for subject in behaviour.tests]
    phrases = [
        _fact(behaviour, subject, value) if sum(_may_mean(_name(subject), n) for n in names) == 1 else ""
        for subject, value in supposed.items()
    ]
    return phrases if all(phrases) and len(phrases) <= MOST_FACTS else []


def _may_mean(name: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return len(name) == len(other) and all(map(may_coincide, name, other))


def _with(verb: str, text: str) -> str:
    if text in (TRUTHY.text, FALSY.text):
        return f"{verb} {text}"
    shown = shortened(text)
    return f"{verb} {code(shown)}" if shown else ""


def _name(subject: TestSubject) -> tuple[str, ...]:
    if subject.form == "error":
        return shortened(subject.origin, LONGEST_SUBJECT), "fails"
    shown = shortened(subject.name, LONGEST_SUBJECT)
    if subject.form == "pair":
        return tuple(sorted((shown, shortened(subject.other, LONGEST_SUBJECT))))
    return (shown,)


def _fact(behaviour: Behaviour, subject: TestSubject, value: Value) -> str:
    name = shortened(subject.name, LONGEST_SUBJECT)
    if subject.form == "error":
        call = shortened(subject.origin)
        if value.type == "exception":
            raised = code(value.text) if value.text else "an error"
            return call and f"{code(call)} {behaviour.context.flow.raises} {raised}"
        is_plain = value.type == "set" or value.text == "Err(…)"
        return call and f"{code(call)} " + ("fails" if is_plain else f"returns {code(value.text)}")
    if subject.form == "pair":
        return _comparison(name, shortened(subject.other, LONGEST_SUBJECT), value)
    if subject.form == "pattern":
        matched, _, pattern = name.partition(" is ")
        verb = "matches" if value == facts.SET else "does not match"
        return f"{code(matched)} {verb} {code(pattern)}" if pattern and "…" not in pattern else ""
    state = _state(behaviour, subject, value)
    if not name or not state or "`" in value.text:
        return ""
    if subject.form == "part" and (origin := shortened(subject.origin, 36)):
        return f"{code(name)}, from {code(origin)}, is {state}"
    is_call = subject.form == "result" and value.text and not facts.is_size(subject)
    return f"{code(name)} {'returns' if is_call else 'is'} {state}"


def _comparison(left: str, right: str, value: Value) -> str:
    relations = {-1: "is less than", 0: "equals", 1: "is greater than", "": "differs from"}
    return left and right and f"{code(left)} {relations[value.value]} {code(right)}"


def _state(behaviour: Behaviour, subject: TestSubject, value: Value) -> str:
    flow, tests = behaviour.context.flow, behaviour.tests[subject]
    nullish = flow.has_undefined and any(test.sign == "==" and test.against.type == "null" for test in tests)
    is_only_test = len(tests) - any(test.sign == "zero" for test in tests) == 1
    if nullish and is_only_test and value.type in ("null", "set"):
        return "`null` or `undefined`" if value.text else "neither `null` nor `undefined`"
    if nullish and value == facts.SET and not any(test.sign == "truth" for test in tests):
        return ""
    if value.text:
        # The type may be unsigned, unless the code itself asks about negative values.
        numeric = [test for test in tests if test.against.type == "number"]
        asks = any(test.sign in ("<", ">=") or float(test.against.value) < 0 for test in numeric)
        return "" if value.type == "number" and float(value.value) < 0 and not asks else code(value.text)
    others = [other for other in behaviour.values(subject) if other.text]
    is_boolean = flow.falsy == "false" or facts.is_yes_or_no(subject.name)
    words = (
        ("true", "false") if is_boolean else ("non-zero", "zero") if not flow.raises else ("truthy", "falsy")
    )
    if value == facts.EMPTY:
        falsy = [other for other in others if not other.value or other.type == "null"]
        if [other.type for other in falsy] == ["null"] and flow.falsy == "zero" and flow.raises:
            return f"falsy but not {code(falsy[0].text)}"
        return "" if falsy else words[1]
    tests_truth = any(test.sign == "truth" for test in tests)
    excluded = [
        code(other.text) for other in others if not tests_truth or (other.value and other.type != "null")
    ]
    if len(excluded) > 2:
        return "none of the values that it is compared with"
    rest = f"{'neither' if len(excluded) > 1 else 'not'} {listed(excluded, 'nor')}" if excluded else ""
    return listed([phrase for phrase in (words[0] * tests_truth, rest) if phrase], "but")
