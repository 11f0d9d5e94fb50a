"""Checking a finished reply against memory. When a check fails, Kith falls back on the user's own words."""

import re
from collections.abc import Sequence
from datetime import datetime

from assistant.core.events import Corrected, Hit
from assistant.core.records import USER, Fact, Turn
from assistant.dialogue.checking.constraints import breach
from assistant.dialogue.prompting import prompt
from assistant.dialogue.recalling.briefing import Briefing
from assistant.dialogue.recalling.changes import asserted, replaces
from assistant.dialogue.recalling.note import Note
from assistant.dialogue.recalling.tastes import still_held
from assistant.memory.home import Home
from assistant.memory.passages import sentences
from assistant.memory.query import related
from assistant.memory.terms import keywords
from assistant.persona.language.claim import Claim, read_claim

# NLI calls many compatible statements contradictory, so it only confirms what the wording already suggests.
_CONTRADICTS = 0.9
_FACTS_COMPARED, _CLAIMS_CHECKED = 8, 4
_QUOTED_NOTES = 2
DECLINED = "I don't know."

_DENIES = re.compile(
    r"\bI (?:do not|don't|cannot|can't|am not able to|am unable to) (?:have|know|access|recall|remember|provide|see)\b"
    r"|\bas an? (?:\w+[- ]){0,2}(?:AI|assistant|model)\b|\byou (?:didn't|did not|haven't|never) (?:say"
    r"|tell|told|mention|specif)",
    re.IGNORECASE,
)
_ACTS = re.compile(
    r"(?i)\bI(?:'ve| have|'ll| will)?(?: (?:just|now|already|gone ahead and"
    r"|make sure to))? (?:set (?:up )?(?:an?|the|your) (?:reminder|alarm|timer)"
    r"|remind you (?:to|at|tomorrow|on|when)|(?:added|add|put) [^.]{0,40}\b(?:to|on"
    r"|in) your (?:\w+[- ]){0,2}(?:list|calendar)"
    r"|(?:booked|reserved|ordered|scheduled) (?:an?|the|your|it)\b|sent (?:an?|the|your) (?:email|message|text)"
    r"|(?:forgotten|deleted|erased) (?:that|it|this|everything|your)\b)"
)
_WORKS_OUT = re.compile(r"(?i)\bhow (?:many|much|long|old|often)\b|\b(?:when|total|difference|average|percent\w*)\b")
_SPECIFIC = re.compile(r"(?<=[a-z,] )(?!I\b|Kith\b|You)[A-Z][a-z]+|\b\d+")
_ABOUT_YOU = re.compile(
    r"(?i)\b(?:you(?:'re|'ve| (?!(?:can|could|should|might|may|would|will|need|want|said|told"
    r"|mentioned)\b))|your )[^,;:!?]+"
)
_SUPPOSES = re.compile(r"(?i)\?$|\b(?:if|whether|when|unless|maybe|perhaps|used to|once)\b")
_PERSONS = {"you're": "I'm", "you are": "I am", "you were": "I was", "you've": "I've", "your": "my", "you": "I"}


def quotation(notes: Sequence[Note], now: datetime) -> str:
    """An answer made of nothing but the evidence."""
    lines = []
    for note in sorted(notes, key=lambda note: note.hit.said_at):
        who = {
            "document": f"{note.hit.speaker} says",
            "attachment": "The text that you pasted says",
            "reply": "I said",
            "other": f"{note.hit.speaker} said",
        }.get(note.source, "You told me")
        when = "" if note.source == "document" else f" on {prompt.day(note.hit.said_at, now)}"
        lines.append(f"{who}{when}{', though it has since changed' * note.outdated}: “{note.text}”")
    return "\n\n".join(lines)


def declination(briefing: Briefing, now: datetime) -> str:
    """The reply to a question about something never said. A near miss is offered, in case it is what was meant."""
    closest = f" The closest I have is this. {quotation(briefing.notes, now)}" if briefing.notes else ""
    why = "We haven't talked about that" if briefing.query.about_replies else "You haven't told me that"
    return f"{DECLINED} {why}, as far as I can find.{closest}"


def check_actions(reply: str) -> Corrected | None:
    """Whatever Kith really does, code does and reports. The model can only say that it did."""
    if not any(_ACTS.search(sentence) and not _SUPPOSES.search(sentence) for sentence in sentences(reply)):
        return None
    text = (
        "I haven't done that. For a reminder, a list or forgetting, tell me outright, as in “remind me to "
        "call Jo at 6pm”."
    )
    return Corrected(text, "The reply claimed something that Kith didn't do.")


def check_answer(reply: str, briefing: Briefing, now: datetime) -> Corrected | None:
    """An answer from memory must use its evidence, and add no name or number of its own."""
    evidence = [note for note in briefing.notes if note.source != "guess"]
    if briefing.request.kind != "memory" or not evidence:
        return None
    asked = set(keywords(briefing.query.text))
    told = set(keywords(prompt.memories(evidence, now)))
    dates = set(
        keywords(" ".join(f"{moment:%A %d %B %Y} {moment.day}" for moment in (now, *(n.hit.said_at for n in evidence))))
    )
    works_out = bool(_WORKS_OUT.search(briefing.request.text))
    specifics = [found for found in _SPECIFIC.findall(reply) if not (works_out and found.isdigit())]
    # Only the first thing that a reply says is its answer: a large model may rightly add what it knows of Porto.
    answer = next((s for s in sentences(reply) if len(keywords(s)) > 1), reply)
    invented = [
        found for found in specifics if found in answer and not (told | asked | dates).issuperset(keywords(found))
    ]
    informs = (set(keywords(reply)) - asked - set(keywords("said earlier"))) & (told | dates)
    settles = (
        re.match(r"(?i)\W*(?:yes|no)\b", reply) or " or " in briefing.request.text or not briefing.request.only_memory
    )
    if _DENIES.search(reply):
        reason = "The reply said that it didn't know, but memory has an answer."
    elif invented and not _names_any(answer, told - asked):
        reason = f"Nothing in memory supports “{invented[0]}”."
    elif not (
        informs or settles or (works_out and re.search(r"\d|\b(?:one|two|three|four|five|six|once|twice)\b", reply))
    ):
        reason = "The reply didn't answer from memory."
    elif evidence[0].source in ("user", "profile") and re.match(
        r"(?:My |I(?:'m| am)? (?!re[mc]|know|think|believe|see|have it))", answer
    ):
        reason = "The reply took your words for its own."
    else:
        return None
    best = [note for note in evidence if note.relevance >= evidence[0].relevance - 2]
    return Corrected(quotation(best[:_QUOTED_NOTES] if briefing.query.subject else best, now), reason)


def _names_any(answer: str, told: set[str]) -> bool:
    """Whether the answer's first name or number comes from the evidence, as "Porto" does in "Porto, Portugal"."""
    return any(told.issuperset(keywords(found)) for found in _SPECIFIC.findall(answer)[:1])


def check_facts(home: Home, reply: str, briefing: Briefing, recent: Sequence[Turn], now: datetime) -> Corrected | None:
    """Take out a sentence that tells the user something about themselves which goes against a current fact."""
    said = [
        (s, found[0])
        for s in sentences(reply)
        if not _SUPPOSES.search(s)
        for found in _ABOUT_YOU.finditer(_unquoted(s))
    ]
    for sentence, clause in said[:_CLAIMS_CHECKED]:
        claim = read_claim(_first_person(clause))
        if briefing.query.about_past and (claim.event or any(note.outdated for note in briefing.notes)):
            continue
        rivals = [note for note in _beliefs(home, claim, briefing, now) if _clashes(claim, note.text)]
        for belief in still_held(home, rivals, recent):
            if _confirmed(home, belief.text, claim):
                rest = "" if briefing.request.kind == "memory" else reply.replace(sentence, "").strip()
                text = f"{rest}\n\n{quotation([belief], now)}".strip()
                return Corrected(text, f"“{sentence}” goes against what you told me.")
    return None


def _unquoted(sentence: str) -> str:
    return re.sub(r"(?i)\byou (?:said|told me|mentioned)(?: that)? (?=you)", "", sentence)


def _first_person(clause: str) -> str:
    plain = re.sub(rf"(?i)\b(?:{'|'.join(_PERSONS)})\b", lambda found: _PERSONS[found[0].lower()], clause).strip(" .")
    return f"{plain[0].upper()}{plain[1:]}."


def _beliefs(home: Home, claim: Claim, briefing: Briefing, now: datetime) -> list[Note]:
    sought = sorted({near for term in keywords(claim.text) for near in related(term)})
    matches = home.index.shelves["fact"].matching(sought, _FACTS_COMPARED * 4)
    facts = home.store.get_many(Fact, [passage.id for passage, _ in matches]).values()
    held = [fact for fact in facts if fact.speaker == USER and fact.origin != "inferred" and fact.holds_at(now)]
    notes = [Note(Hit(id=f.id, kind="fact", text=f.text, said_at=f.said_at, score=0), f.text, "user") for f in held]
    own = [note for note in briefing.notes if note.source in ("user", "profile") and not note.outdated]
    return notes[:_FACTS_COMPARED] + [Note(note.hit, text, "user") for note in own for text in asserted(note.text)]


def _clashes(claim: Claim, belief: str) -> bool:
    held = read_claim(belief)
    # "You live in Porto, Portugal" says more than the fact, and nothing against it.
    agrees = claim.negative == held.negative and set(keywords(claim.state)).issuperset(keywords(held.state))
    return not agrees and (replaces(claim, held) or replaces(held, claim))


def _confirmed(home: Home, belief: str, claim: Claim) -> bool:
    if not home.models.has("nli"):
        return True
    return home.models.nli().judge([(read_claim(belief).state, claim.state)])[0].contradiction >= _CONTRADICTS


def without_breaches(reply: str, constraints: Sequence[Note]) -> str:
    """What is left of a list of suggestions without the forbidden ones. Empty if it can't be mended by cutting."""
    blocks = re.split(r"\n(?=\s{0,1}(?:\d+[.)]|[-*•]) )", reply)
    # Taking an ingredient out of a recipe leaves a dish that may not work, and steps that still name it.
    if len(blocks) < 3 or breach(blocks[0], constraints) or re.search(r"(?i)\bingredients\b", reply):
        return ""
    kept = [block for block in blocks if not breach(block, constraints)]
    if len(kept) < 2:
        return ""
    numbers = iter(range(1, len(kept) + 1))
    return "\n".join(re.sub(r"^\d+(?=[.)] )", lambda _: str(next(numbers)), block) for block in kept).strip()


def sources_unnamed(reply: str, notes: Sequence[Note]) -> list[str]:
    """The files that the reply draws on without naming them."""
    said = set(keywords(reply))
    used = [note.hit.speaker for note in notes if note.source == "document" and said.intersection(keywords(note.text))]
    return [name for name in dict.fromkeys(used) if name not in reply]
