"""Passwords in command lines, after an option that does not say what it takes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from knowledge_check.text.secrets.source import ScannedText, Span
from knowledge_check.text.secrets.values import look

# What a command holds, and what comes just before its password.
_BEFORE_PASSWORD = {
    "mysql": " -p(?! )",
    "mariadb": " -p(?! )",
    "7z ": " -p(?! )",
    "mongo": " -p",
    "sshpass": " -p",
    "login": " -[pw]",
    "redis-cli": " -a",
    "sqlcmd": " -P",
    "mosquitto": " -P",
    "ipmitool": " -P",
    "zip ": " -P",
    "ldap": " -w",
    "openssl": " -[kK]",
    "ssh-keygen": " -[NP]",
    "codecov": " -t",
    "snmp": " -[cAX]",
    "snmp-server": " community",
    "sqlplus ": r" \w{1,40}+/",
    "neo4j_auth": r"""[=:] ?["']?\w{1,40}+/""",
    "lftp": r""" -u ["']?[^\s,]{1,100}+,""",
    "net user": r"user \S{1,100}+ (?!/)",
    "curl": r""" (?:-[uU]|--(?:proxy-)?user)[ ="']*+[^\s:"']{0,100}+:""",
    "smbclient": r""" -U[ "']*+[^\s%]{0,100}+%""",
    "htpasswd": r" -\w{0,4}b\w{0,4}(?: \S{1,100}+){1,2}(?= \S)",
    "rabbitmqctl ": r" (?:add_user|change_password) \S{1,100}+",
    " chpasswd": r"""echo ["']?\w{1,40}+:""",
    "-stdin": r"(?:echo|printf)(?: -n)? ",
    "sudo -s": r"echo ",
    "securestring": r"""SecureString(?: -String)?(?= ["'])""",
    "identified ": r""" (?:BY|by(?= \\?["']))""",
}
_ARGUMENT = r"""(?:["'], ?|[ =])?(?:(\\?["'])(?P<quoted>[^\n]{0,200}?)\1|(?P<bare>(?!-)[^\s"'`;\\]++))"""


def find(source: ScannedText) -> Iterator[Span]:
    for program, before_password in _BEFORE_PASSWORD.items():
        end = 0
        for position in source.places([program]):
            if position < end:
                continue
            line = source.line(position)
            end = line.end
            while source.text[end - 1] == "\\" and end < len(source.text):
                end = source.line(end + 1).end
            if not before_password.startswith(" -") or source.search(r"""[ "']-""", position, end):
                is_piped = "echo" in before_password
                yield from _after(source, before_password, line.start if is_piped else position, end)


def _after(source: ScannedText, before_password: str, start: int, end: int) -> Iterator[Span]:
    if "echo" not in before_password and (following := source.search(r" && |; | \| ", start, end)):
        end = following.start() if source.setting_at(following.start()) != "string" else end
    # The words of a command may be the items of a list.
    for found in source.each(re.sub("^ ", "[ \"']", before_password) + _ARGUMENT, start, end):
        kind = found.lastgroup or ""
        is_variable = kind == "bare" and source.setting_at(found.start(kind)) == "code"
        if look(found[kind]) and (not is_variable or source.suffix == "sql"):
            yield Span(*found.span(kind))
