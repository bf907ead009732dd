"""Find the package's regular expressions, and text on which one takes more than linear time."""

import ast
import collections
import contextlib
import importlib
import re
import signal
import time
from pathlib import Path
from re import _constants as codes
from re import _parser as parser
from typing import NamedTuple

import knowledge_check

METHODS = ("search", "match", "fullmatch", "findall", "finditer", "split", "sub", "subn")
SIZE = 3000  # characters
MOST_SECONDS = 0.3
_CHARACTERS = "aA0 \n_-.:*(`/\"'[#\t)é"
_REPEATS = (codes.MAX_REPEAT, codes.MIN_REPEAT, codes.POSSESSIVE_REPEAT)


class Use(NamedTuple):
    place: str
    pattern: re.Pattern
    method: str


class Attack(NamedTuple):
    start: str
    unit: str
    end: str

    def text(self, size):
        return self.start + self.unit * (size // len(self.unit)) + self.end


class TooSlow(Exception):
    pass


def uses(*parts):
    """Every pattern in the files whose path holds one of `parts`. A part known only at run time is a word."""
    root = Path(knowledge_check.__file__).parent
    for file in sorted(root.rglob("*.py")):
        path = file.relative_to(root)
        if file.stem == "__main__" or (parts and not any(part in path.as_posix() for part in parts)):
            continue
        module = ".".join((root.name, *path.with_suffix("").parts)).removesuffix(".__init__")
        known = vars(importlib.import_module(module))
        tree = ast.parse(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and (found := _use(node, known, tree)):
                yield Use(f"{path}:{node.lineno}", *found)


def _use(call, known, tree):
    method = getattr(call.func, "attr", getattr(call.func, "id", ""))
    if method not in METHODS:
        return None
    owner = _value(getattr(call.func, "value", call.func), known, tree)
    if isinstance(owner, re.Pattern):
        return owner, method
    # phrases.split takes its pattern second.
    is_ours = "phrases" in getattr(owner, "__module__", getattr(owner, "__name__", ""))
    pattern = _value(call.args[is_ours], known, tree) if owner is re or is_ours else None
    flags = [_value(argument, known, tree) for argument in call.args if ast.unparse(argument)[:3] == "re."]
    if isinstance(pattern, str | bytes):
        return re.compile(pattern, next((flag for flag in flags if isinstance(flag, int)), 0)), method
    return None


def _value(node, known, tree):
    if isinstance(node, ast.JoinedStr):
        parts = (
            _value(
                getattr(part, "value", part) if isinstance(part, ast.FormattedValue) else part, known, tree
            )
            for part in node.values
        )
        return "".join("name" if part is None else str(part) for part in parts)
    if isinstance(node, ast.Name) and node.id not in known:
        for other in ast.walk(tree):
            is_set = isinstance(other, ast.Assign) and ast.unparse(other.targets[0]) == node.id
            if is_set and isinstance(other.value, ast.JoinedStr | ast.Constant):
                return _value(other.value, known, tree)
    if any(isinstance(inner, ast.Call) for inner in ast.walk(node)):
        return None
    with contextlib.suppress(NameError, AttributeError, TypeError):
        return eval(ast.unparse(node), dict(known))


def attacks(pattern):
    """Text that leads up to each repeat and then stays in it, or leads up to it again and again."""
    found = {}
    for start, unit in _loops(parser.parse(pattern.pattern, pattern.flags), ""):
        for lead, repeated in (
            (start, unit),
            (f"x{start}", unit),
            ("", start + unit),
            (start, f"{unit} "),
            (start, start + unit),
            ("", start + unit + "\n"),
        ):
            found |= dict.fromkeys(Attack(lead, repeated, end) for end in ("\0x\n\0", "") if repeated)
    return list(found)


def _loops(items, start):
    for code, value in items:
        if code in _REPEATS and value[1] > 1000:
            yield from ((start, unit) for unit in _examples(value[2]))
        for inner in _children(code, value):
            yield from _loops(inner, start)
        start += _example(code, value)[0]


def _children(code, value):
    if code is codes.BRANCH:
        return value[1]
    if code is codes.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if code in (*_REPEATS, codes.SUBPATTERN, codes.ASSERT, codes.ASSERT_NOT) else []


def _examples(items):
    choices = [_example(*item) for item in items]
    count = max(map(len, choices), default=1)
    return list(dict.fromkeys("".join(choice[n % len(choice)] for choice in choices) for n in range(count)))


def _example(code, value):
    if code is codes.LITERAL:
        return [chr(value)]
    if code in (codes.IN, codes.ANY, codes.NOT_LITERAL):
        one = re._compiler.compile(parser.SubPattern(parser.State(), [(code, value)]), re.UNICODE)
        named = [chr(member) for kind, member in value if kind is codes.LITERAL] if code is codes.IN else []
        return [c for c in dict.fromkeys((*_CHARACTERS, *named)) if one.match(c)] or ["b"]
    if code in _REPEATS:
        return [unit * value[0] for unit in _examples(value[2])] + _examples(value[2])
    if code in (codes.ASSERT, codes.ASSERT_NOT):
        return [""]
    return [text for inner in _children(code, value) for text in _examples(inner)][:24] or [""]


def worst(use):
    """The first attack on which four times the text costs far more than four times the CPU."""
    for attack in attacks(use.pattern):
        if all(_outgrows(use, attack) for _ in range(3)):  # noise does not strike three times
            return attack
    return None


def _outgrows(use, attack):
    small = _seconds(use, attack.text(SIZE))
    return small > 0.001 and _seconds(use, attack.text(4 * SIZE)) > min(10 * small, MOST_SECONDS / 2)


def _seconds(use, text):
    text = text.encode() if isinstance(use.pattern.pattern, bytes) else text
    began = time.process_time()
    with contextlib.suppress(TooSlow), cpu_limit(MOST_SECONDS):
        if use.method in ("search", "match", "fullmatch"):
            getattr(use.pattern, use.method)(text)
        else:
            collections.deque(use.pattern.finditer(text), 0)
    return time.process_time() - began


@contextlib.contextmanager
def cpu_limit(seconds):
    """Raises TooSlow. Only this process's own CPU time counts, so a busy machine changes nothing."""

    def stop(*_):
        raise TooSlow(f"more than {seconds} s of CPU")

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
