"""The names of lists, and the items in a series of them."""

import re

from assistant.language.sentences import QUOTATION
from assistant.language.terms import STOP_WORDS, keywords, written_words

TO_DO, SHOPPING = "to-do", "shopping"
_ALIASES = {
    TO_DO: r"(?:things? )?(?:to[ -]?do'?s?|tasks?|chores?|jobs)",
    SHOPPING: r"(?:food |grocery )?shop(?:p?ing|s)?|grocer(?:y|ies)|buy(?:ing)?",
}


def list_name(said: str) -> str:
    """As it is stored. The two standard lists go by several names."""
    said = said.lower().strip().removesuffix("lists").removesuffix("list").rstrip()
    for name, aliases in _ALIASES.items():
        if re.search(rf"(?:^| )(?:{aliases})$", said):
            return name
    return " ".join(word for word in written_words(said) if word not in STOP_WORDS)


def items_in(text: str, name: str = "") -> list[str]:
    """Split at commas. A to-do such as "call mum and dad" is not split at its "and" unless it ends a series."""
    text = text.replace(" comma ", ", ")  # As dictation leaves it.
    if quoted := list(filter(None, QUOTATION.findall(text))):
        return quoted
    last = r"| (?:and|n|&|\+) (?!.*, )" if name != TO_DO or ", " in text else ""
    joint = r"[,;]\s+(?:and |& )?" + ("" if ", and " in text else last)
    parts = (re.sub(r"(?i)^(?:some|the) ", "", part.strip(" .!?'")) for part in re.split(joint, text))
    return [one for part in parts if part for one in (_jobs_in(part) if name == TO_DO else [part])]


def _jobs_in(text: str) -> list[str]:
    """Two, if each side of an "and" has a verb of its own and something to do it to."""
    first, _, second = text.partition(" and ")
    if not (" " in first and " " in second and keywords(second.split()[0])):
        return [text]
    from lemminflect import getAllLemmas

    verb = second.split()[0].lower()
    whole = keywords(second.partition(" ")[2]) and verb in getAllLemmas(verb, "VERB").get("VERB", ())
    return [first, *_jobs_in(second)] if whole else [text]
