"""The dependencies and settings that a file declares, each with its line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple


class Entry(NamedTuple):
    kind: Literal["dependency", "setting"]
    group: str  # the table, section or parent key
    name: str
    value: str
    line: int


Reader = Callable[[str], Iterator[Entry]]

_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)(?:\s*\[[^\]]*\])?\s*((?:[<>=!~@;].*)?)")
_PYTHON_LISTS = (
    r"project\.dependencies|project\.optional-dependencies\..*|dependency-groups\..*|.*dev-dependencies"
)
_DEPENDENCY_TABLE = r"(.*[.-])?dependencies|(dev|peer|optional)Dependencies"
_PARENT = r"([\w.$@/-]+|\"[^\"]+\")"
_CONFIG_NAME = (
    r"(?i)config|settings|^(application|values|docker-compose|compose|fly|netlify|wrangler|vercel)\b"
)


def reader_for(path: str) -> Reader | None:
    *folders, name = path.split("/")
    suffix = name.rpartition(".")[2].lower()
    configures = re.search(_CONFIG_NAME, name) or {"config", "conf", "configs", "settings"} & set(folders)
    if name == "go.mod":
        return _go_mod
    if name == "pom.xml":
        return _maven
    if name == "Gemfile" or suffix == "gemspec":
        return _gems
    if suffix in ("csproj", "fsproj", "vbproj", "props"):
        return _msbuild
    if suffix in ("txt", "in") and (name.startswith("requirements") or "requirements" in folders[-1:]):
        return _requirements
    if suffix in ("toml", "ini", "cfg", "conf", "properties"):
        return _tables
    if name == "package.json" or (configures and suffix in ("json", "jsonc", "yaml", "yml")):
        return _nested
    return None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without their comments; blank ones are left out."""
    for number, line in enumerate(text.split("\n"), 1):
        code = re.match(r"""(?:"[^"]*"|'[^']*'|(?!(?<!\S)(?:#|//)).)*""", line[:1000])
        if code and code[0].strip():
            yield number, code[0].rstrip()


def _requirement(text: str, group: str, line: int) -> Iterator[Entry]:
    if match := _REQUIREMENT.fullmatch(text.strip(" \\")):
        yield Entry("dependency", group, match[1].lower().replace("_", "-"), match[2].replace(" ", ""), line)


def _requirements(text: str) -> Iterator[Entry]:
    if not re.search(r"(?m)^\s+# via\b", text):  # pip-compile's output is a lock file
        for number, line in _lines(text):
            yield from _requirement(line, "", number)


def _go_mod(text: str) -> Iterator[Entry]:
    block, lines = "", text.split("\n")
    for number, line in _lines(text):
        words = line.split()
        if words[-1] in ("(", ")"):
            block = words[0] if words[-1] == "(" else ""
        elif len(words := [*block.split(), *words]) == 3 and words[0] == "require":
            group = "indirect" if "// indirect" in lines[number - 1] else ""
            yield Entry("dependency", group, re.sub(r"/v\d+$", "", words[1]), words[2], number)


def _gems(text: str) -> Iterator[Entry]:
    for number, line in _lines(text):
        if gem := re.match(r"""\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["'],?(.*)""", line):
            versions = re.findall(r"""["']([~><=! ]*\d[\w.]*)["']""", gem[2])
            yield Entry("dependency", "", gem[1], ", ".join(versions), number)


def _without_xml_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text)


def _maven(text: str) -> Iterator[Entry]:
    text = _without_xml_comments(text)
    for block in re.finditer(r"(?s)<dependency>(.*?)(<exclusions>|</dependency>|\Z)", text):
        if name := re.search(r"<artifactId>\s*([^<\s]+)", block[1]):
            version = re.search(r"<version>\s*([^<\s]+)", block[1])
            line = text.count("\n", 0, block.start(1) + (version or name).start()) + 1
            yield Entry("dependency", "", name[1], version[1] if version else "", line)


def _msbuild(text: str) -> Iterator[Entry]:
    for number, line in enumerate(_without_xml_comments(text).split("\n"), 1):
        if package := re.search(r'<Package(?:Reference|Version) [^>]*?Include="([^"]+)"', line):
            version = re.search(r'\bVersion="([^"]+)"', line)
            yield Entry("dependency", "", package[1], version[1] if version else "", number)
        elif setting := re.fullmatch(r"\s*<(\w+)>([^<]+)</\1>\s*", line):
            yield Entry("setting", "", setting[1], setting[2], number)


def _tables(text: str) -> Iterator[Entry]:
    """TOML, INI and properties files."""
    table = array = ""
    in_string = False
    for number, line in _lines(text):
        was_in_string, in_string = in_string, in_string ^ bool((line.count('"""') + line.count("'''")) % 2)
        if was_in_string or in_string:
            continue
        if not array and (header := re.fullmatch(r"\[\[?([^\[\]]+)\]\]?", line.strip())):
            table = header[1].strip()
        elif not array and (pair := re.fullmatch(rf"\s*{_PARENT}\s*[=:]\s*(.+)", line)):
            name, line = pair[1].strip('"'), pair[2]
            if line.startswith("["):
                array = f"{table}.{name}"
            else:
                yield _entry(table, name, line, number)
        if array:
            quoted = r"\"([^\"]*)\"|'([^']*)'"
            if re.fullmatch(_PYTHON_LISTS, array) and "include-group" not in line:
                for double, single in re.findall(quoted, line):
                    yield from _requirement(double or single, array, number)
            array = "" if re.sub(quoted, "", line).endswith("]") else array


def _nested(text: str) -> Iterator[Entry]:
    """JSON and YAML as they are written by hand: a key to a line, nested by indentation."""
    parents: list[tuple[int, str]] = []
    for number, line in _lines(text):
        indent = len(line) - len(line.lstrip())
        while parents and parents[-1][0] >= indent:
            parents.pop()
        pair = re.fullmatch(rf"\s*{_PARENT}\s*:(?:\s*(?<=[\s])|(?<=\":)|$)(.*?),?", line)
        if line.lstrip().startswith("- ") or (pair and re.fullmatch(r"\[|[|>][+-]?", pair[2])):
            parents.append((indent, ""))  # inside lists and block text, a key has no path of its own
        elif pair and pair[2] in ("", "{"):
            parents.append((indent, pair[1].strip('"')))
        elif pair and all(name for _, name in parents):
            yield _entry(".".join(name for _, name in parents), pair[1].strip('"'), pair[2], number)


def _entry(group: str, name: str, value: str, line: int) -> Entry:
    value = re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip())
    if re.fullmatch(_DEPENDENCY_TABLE, group):
        version = re.search(r"""\bversion\s*=\s*["']([^"']*)""", value)
        value = (
            version[1] if version else "" if value.startswith("{") or name.endswith(".workspace") else value
        )
        return Entry(
            "dependency", group, name.removesuffix(".workspace").removesuffix(".version"), value, line
        )
    table = re.fullmatch(r"(.*dependencies)\.([\w-]+)", group)  # Cargo's [dependencies.serde]
    if table and name == "version":
        return Entry("dependency", table[1], table[2], value, line)
    return Entry("setting", group, name, value, line)
