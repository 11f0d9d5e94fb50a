"""The values that a message gives to a table's slots, and the slots that it asks about."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from assistant.dialogue.tasks.schema import ANY, Slot, in_words
from assistant.dialogue.tasks.table.names import spot
from assistant.dialogue.tasks.table.synonyms import other_words_for, widened
from assistant.dialogue.tasks.table.table import Table, is_place
from assistant.dialogue.wording import holds, is_all, opens, says_no, says_yes
from assistant.language.numbers import NUMBER, number
from assistant.language.sentences import request_sentences
from assistant.language.terms import SMALL_WORDS, spelt_words, stem, stems
from assistant.language.when.finding import Mention, combined, mentions, without
from assistant.tasks.moments import slot_values

_ENQUIRY = (
    r"\b(?:^(?:is|are|does)|what(?! about)|whats|where|which|how (?:much|expensive|pricey|is|are|good|many)|do"
    r"(?:es)? (?:they|it|the|this|that|you know)"
    r"|(?:is|are) (?:it|they|there|this|that|the|smoking)|(?:tell|give|get|send) me|let me know|know "
    r"(?:if|whether|the|their)"
    r"|(?:can|could|may) (?:i|we) (?:have|get|smoke|sit)|their|its|whether|if (?:they|it))\b"
)
_SEEKING = r"\b(?:more|cheaper|other|another|else|find(?! out)|search|look|book|reserv)"
_NEGATED = r"\b(?:no|non|not|without|don'?t|doesn'?t)\W+(?:\w+\W+){0,2}$"
_NO_PREFERENCE = (
    r"(?:i )?(?:don'?t|do not) (?:care|mind)|any(?:thing|where| \w+)?(?: is fine| will do)?|whatever|no preference"
)
_FILLER = stems(
    "look search find try go going prefer think feel mood eat eating food something place somewhere around near area"
    " good nice great fine love maybe thanks okay ok yeah sure well kind type today tonight check stay city town"
    " possible sound pretty located help best right dish want anything spot"
)
_SERVING = r"serves?|serving|craving|mood for|fancy"
_LEADS_TO_A_KIND = rf"{_SERVING}|some|an?|like|try|eat|for|about|want|prefer"
_PROPER = r"[A-Z][\w'-]+(?: [A-Z][\w'-]+)*"
# An unknown value is a few words. More is a remark about something else.
_UNKNOWN_WORDS = 3


def enquiries(text: str, table: Table) -> tuple[list[str], str]:
    """The slots that a message asks about, and the rest of the message."""
    wanted, rest = [], []
    for sentence in request_sentences(text):
        asking = holds(_ENQUIRY, sentence)
        clause = sentence[asking.start() :] if asking else ""
        said = {stem(word) for word in spelt_words(clause)}
        said |= stems("price") if holds(r"how much", clause) else set()
        said |= stems("phone") if holds(r"\bnumber\b(?! of)", clause) else set()
        slots = [s for s in table.kinds if s in table.columns and s != table.title and said & table.keywords(s)]
        slots += [s.name for s in table.schema.slots if _names_a_value(clause, s) and table.kinds[s.name] == "text"]
        if asking and slots and not holds(_SEEKING, clause):
            wanted += slots
            sentence = sentence[: asking.start()]
        rest.append(sentence)
    return list(dict.fromkeys(wanted)), " ".join(rest).strip()


def _names_a_value(clause: str, slot: Slot) -> bool:
    """As in "is it expensive?", which asks about the price range without naming it."""
    patterns = [p for value in slot.possible_values for p in (re.escape(value), other_words_for(value)) if p]
    return bool(opens(r"(?:is|are) (?!there)", clause)) and any(holds(rf"\b(?:{p})\b", clause) for p in patterns)


def values_in(
    text: str, table: Table, slots: Sequence[str], known: Mapping[str, str], asked: str, now: datetime
) -> dict[str, str]:
    by_kind = {kind: [slot for slot in slots if table.kinds[slot] == kind] for kind in set(table.kinds.values())}
    values = spot(text, table, by_kind.get("text", []), known, asked)
    rest = re.sub(re.escape(values[table.title]), " ", text, flags=re.I) if table.title in values else text
    if table.kinds.get(asked) == "time":
        rest = re.sub(rf"(?:^|\b(?:for|say|it) )(?={NUMBER}(?:\.\d\d)?\W*(?:please)?\W*$)", "at ", rest, flags=re.I)
    rest = re.sub(rf"\bnot (?:at |on |for )?{NUMBER}(?::\d\d)?(?: ?[ap]m)?", " ", rest, flags=re.I)
    timed = [m for m in mentions(rest, now) if m.when.day or m.when.clock or m.when.after]
    values |= _times(rest, timed, by_kind.get("date", []), by_kind.get("time", []), known, asked, now)
    values |= _counts(without(rest, timed), table, by_kind.get("count", []), asked)
    for slot in by_kind.get("flag", []):
        named = [word for word in re.finditer(r"\w+", rest) if stem(word[0].lower()) in table.keywords(slot)]
        if named:
            values[slot] = str(
                not (holds(_NEGATED, rest[: named[0].start()]) or opens(r".free", rest[named[0].end() :]))
            )
    if asked and not values and asked != table.title and asked in table.columns and is_all(_NO_PREFERENCE, text):
        values[asked] = ANY
    return values


def unknown_value(text: str, table: Table, slot: str, asked: bool, taken: str, now: datetime) -> str:
    """Words that seem meant for a text slot though no record has them, such as a town that the table lacks."""
    text, schema = without(text, mentions(text, now)), table.schema
    ordinary = _FILLER | stems(" ".join([taken, *(part.description for part in (*schema.slots, *schema.intents))]))
    ordinary = ordinary.union(*map(table.keywords, table.kinds), widened(stems(in_words(schema.service_name))))
    named = is_place(slot) or slot == table.title
    leads = "in|near|around" if is_place(slot) else "at|called|named|try" if named else _LEADS_TO_A_KIND
    patterns = [rf"\b(?:{leads}) (?:the )?({_PROPER})"]
    if not named:
        patterns += [r"((?:[\w-]+ ){1,2})(?:food|cuisine|dishes|style)\b", rf"\b(?:{_SERVING}) ((?:[\w&-]+ ?){{1,3}})"]
    if asked and not (says_yes(text) or says_no(text) or opens(r"(?:what|who|why|when|where|how)\b(?! about)", text)):
        patterns += [r"(.+)"]
    for phrase in (match[1] for pattern in patterns for match in re.finditer(pattern, text)):
        own = [w for w in re.findall(r"[\w'-]+", phrase) if stems(w) - ordinary and (named or not w.isupper())]
        if own and slot not in table.columns:
            return phrase.strip(" .!")
        if not own or " ".join(own) not in phrase.replace(" and ", " ").replace(" & ", " "):
            continue
        # Among other words, a name has a capital.
        if len(own) <= _UNKNOWN_WORDS and not (named and own[0].islower() and len(spelt_words(text)) > len(own) + 1):
            return " ".join(own)
    return ""


def _times(
    text: str,
    found: list[Mention],
    dates: list[str],
    times: list[str],
    known: Mapping[str, str],
    asked: str,
    now: datetime,
) -> dict[str, str]:
    values = {}
    days = [mention for mention in found if mention.when.day]
    if len(dates) > 1 and len(days) == 1:
        said = set(spelt_words(text[: days[0].start])[-3:])
        dates = sorted(dates, key=lambda slot: (-len(said & set(spelt_words(in_words(slot)))), slot != asked))
    for slot, mention in zip(dates, days if len(dates) > 1 else days[-1:], strict=False):
        values[slot] = str(mention.when.day)
    when = combined([*reversed(found), *mentions(text, now)])
    if times and (when.clock or when.after):
        slot = asked if asked in times else times[0]
        earlier = {"time": known[slot]} if slot in known else {}
        values[slot] = slot_values(when, now, earlier, text)["time"][:5]
    return values


def _counts(text: str, table: Table, slots: list[str], asked: str) -> dict[str, str]:
    values: dict[str, str] = {}
    people = next((slot for slot in slots if "person" in table.keywords(slot)), "")
    for match in re.finditer(
        rf"(?<![\w$£€])(?:{NUMBER}|a couple(?: of)?|a single|an?\b)(?=((?:\W+\w+){{0,2}}))", text, re.I
    ):
        after, before = (
            [stem(word) for word in spelt_words(match[1])],
            [stem(word) for word in spelt_words(text[: match.start()])],
        )
        count, article = number(match[0]), match[0].lower() in ("a", "an")
        units = after[:1] if article or (after[:1] and after[0] in SMALL_WORDS) else after
        slot = next(
            (s for unit in units for s in slots if ("day" if unit == "week" else unit) in table.keywords(s)), ""
        )
        if article and (not slot or "day" not in table.keywords(slot) or before[-1:] != ["for"]):
            continue
        if slot:
            values[slot] = str(count * 7 if after[0] == "week" else count)
        elif (
            match[0].lower() == "one"
            and before[-1:]
            and before[-1] not in ("for", "just", stem("only"), "of", "to", "it", "be")
        ):
            continue
        elif named := [
            s for s in slots if table.keywords(s) & set(before[-4:]) and before[-1] in ("to", "is", "of", "be")
        ]:
            values[named[0]] = str(count)
        elif people and (before[-1:] in (["for"], ["of"]) or after == ["of", "us"]):
            values[people] = str(count)
        elif asked in slots:
            values.setdefault(asked, str(count))
    if people and holds(r"\b(?:just|only) (?:for )?(?:me|myself)\b", text):
        values.setdefault(people, "1")
    return values
