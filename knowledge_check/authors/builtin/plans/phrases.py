"""Cut a plan's prose down to phrases that can stand as options, all in one grammatical form."""

from __future__ import annotations

import re

SHORTEST, LONGEST = 6, 150  # characters in an option

_VERBS = frozenset(
    re.findall(
        r"\w+",
        """
        accept add address adjust adopt alert align allow alter apply ask assert assess attach audit
        authenticate author authorize automate avoid backfill build bump bundle buy cache calculate call cap
        capture catch centralize change check clarify clean clear close collapse collect compare compress
        compute configure confirm connect consolidate convert copy cover create debounce decide declare define
        delete deliver deploy deprecate derive describe design detect determine disable discard display
        distribute document download drain draw drop edit eliminate embed emit enable encrypt enforce enhance
        enrich ensure establish exclude execute expand explain export expose extend extract fail fall fetch
        find fix follow force format gate generalize generate give guard handle harden help hide identify
        implement import improve include increase infer inject inline install integrate introduce invalidate
        isolate keep launch let load lock log maintain make manage map mark measure merge migrate mirror
        modify monitor move normalize notify offer optimize override paginate parse pass persist pick pin poll
        port preserve prevent print propagate provide prune publish pull push put queue raise rank read
        rebuild recommend record recover redact redeem redesign redirect reduce refactor refresh refund
        regenerate register rehearse reject rely remove rename render reorder reorganize replace report
        require reset resolve respect restart restore restrict restructure resume retire retry return reuse
        revert rework rewrite roll rotate route run sanitize save scale scan select sell send separate serve
        set share ship show sign simplify skip solve sort split standardize start stop store stream strip
        suggest support suppress surface swap switch sync teach test throttle tighten touch track transfer
        translate treat trim turn understand unify update upgrade upload upsert use validate verify warn watch
        wire wrap write
        """,
    )
)
_SUPPLYING = (
    r"(?i)(add|build|create|implement|introduce|provide|ship|deliver|offer|enable|support|establish) "
)
_GERUNDS = {
    form: verb
    for verb in _VERBS
    for form in (f"{verb}ing", f"{verb.removesuffix('e')}ing", f"{verb}{verb[-1]}ing")
}
# A number or name that only means something beside the rest of the plan.
_REFERENCE = (
    r"\b(?:(?:[A-Z]|KT?D|AE|US|FR|NFR|REQ|SC)-?\d+[a-z]?\b(?<!S3)"
    r"|(?i:step|task|unit|phase|option|alternative|decision|section)s? [\dA-Z]\b)|[§#]\d"
)
_ROUTINE = (
    r"(?i)(?<![\w-])(tests?|testing|verif\w+|validat(e|ion)|docs?|documentation|document|readme|changelog|commit"
    r"|goldens?|fixtures?|polish|skeleton|final|release|clean ?up|eval\w*|smoke|set ?up|scaffold\w*)(?![\w-])"
)
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!etc)[.!?](?=\s+[^a-z]|$)"


def split(text: str, pattern: str) -> list[str]:
    """Split at the pattern, but never inside code, quotation marks or brackets."""
    masked = re.sub(r"`[^`]*`|\"[^\"]*\"|“[^“”]*”|\([^()]*\)", lambda match: "X" * len(match[0]), text)
    cuts = [0, *(end for match in re.finditer(pattern, masked) for end in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in split(text, _SENTENCE_END) if sentence]


def first_sentence(text: str) -> str:
    return next(iter(sentences(text)), "")


def without_asides(text: str) -> str:
    return re.sub(
        r"(`[^`]*`)|(?:^|(?<!\s)\s+)\((?:[^()]|\([^()]*\))*\)", lambda match: match[1] or "", text
    ).strip()


def headline(text: str) -> str:
    """The opening statement, without the reasons that follow it."""
    return split(without_asides(first_sentence(text)), r"\s[—–→]\s|—|\s--?\s|;\s|:(\s|$)|,? because ")[0]


def option(text: str) -> str:
    """The text as an option, or "" if it cannot be read alone."""
    text = without_asides(text).strip(" .,;:—–-")
    balanced = not text.count("`") % 2 and text.count("(") == text.count(")") and not text.count('"') % 2
    refers = re.search(_REFERENCE, text) or re.search(r"\b(above|below|with|following)$", text)
    return capitalised(text) if balanced and SHORTEST <= len(text) <= LONGEST and not refers else ""


def gist(text: str) -> str:
    """The first point that a passage makes, as an option."""
    first = split(first_sentence(text), r";\s")[0]
    return option(first) or option(headline(first))


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if re.match(r"[a-z]+(-[a-z]+)*([ ,'’]|$)", text) else text


def as_action(text: str) -> str:
    """ "Adding retries" and "Add retries" are both "Add retries"; anything else is ""."""
    first, _, rest = text.partition(" ")
    # Few words but verbs are followed by an article.
    known = first.lower() in _VERBS or re.match(r"[A-Z][a-z-]{3,}(?<!ing)(?<![sd]) (the|an?|all|each) ", text)
    verb = first.lower() if known else _GERUNDS.get(first.lower(), "")
    if not verb or not rest or re.match(r"(of|for|is|are) ", rest):
        return ""
    if verb != first.lower():
        if re.match(r"(or|and) (?!\w+ing\b)", rest):
            return ""  # "rolling or fixed windows"
        rest = re.sub(r"\b(or|and) (\w+ing)\b", lambda m: f"{m[1]} {_GERUNDS.get(m[2], m[2])}", rest)
    return f"{verb.capitalize()} {rest}"


def as_thing(text: str) -> str:
    """ "Add a retry queue" is "A retry queue". Other actions, and whole sentences, are ""."""
    if action := as_action(text):
        supplied = re.match(_SUPPLYING + r"(?!and |or |.* (in)?to )", action)
        return capitalised(action[supplied.end() :]) if supplied else ""
    return "" if is_sentence(text) or re.match(r"\w+ing ", text) else text


def as_activity(text: str) -> str:
    """ "Retry the upload" is "Retrying the upload", which can stand beside a noun. Else ""."""
    if not (action := as_action(text)):
        return ""
    verbs = r"^[\w-]+(?= )|(?<= and )\w+(?= (?:an?|the|its|their) )"
    return re.sub(verbs, lambda verb: _gerund(verb[0]), action)


def _gerund(verb: str) -> str:
    if re.fullmatch(r"(?i)(re|un)?[^aeiou]+[aeiou][bdglmnpt]|\w*(mit|fer|bed|trol|bug|format)", verb):
        return f"{verb}{verb[-1]}ing"
    return re.sub(r"(?<!e)e$", "", verb) + "ing"


def is_sentence(text: str) -> bool:
    verbs = (
        "is|are|was|were|will|must|should|shall|can|may|has|have|does|do|remains?|stays?|keeps?|needs?|gets?"
    )
    third_person = re.findall(r" (\w+?)e?s (?:an?|the|its|to|`)", text)
    return bool(re.search(rf"(?i)\b({verbs})\b|^(we|it|this) ", text)) or any(
        {stem, f"{stem}e"} & _VERBS for stem in third_person
    )


def is_routine(text: str) -> bool:
    """Set-up, tests and docs are part of every plan."""
    return bool(re.search(_ROUTINE, text))


def quoted(text: str) -> str:
    """For an explanation: the plan's own words, cut at a word if they run on."""
    text = text.rstrip(".:; ")
    return f"“{text}”" if len(text) <= 220 else f"“{text[:220].rsplit(' ', 1)[0]} …”"
