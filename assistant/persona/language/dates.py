"""Turning "yesterday" into a date, and deciding when a fact lapses."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from assistant.core.english import MONTHS, NUMBER_WORDS, WEEKDAYS, month_name
from assistant.persona.language.words import ADVERB, either, is_past, pattern, tokens

_MOOD_LASTS = timedelta(days=2)
_ERRAND_LASTS = timedelta(days=14)
# A plan with no date has usually happened, or been dropped, within a season.
_PLAN_LASTS = timedelta(days=90)

_WEEKDAY, _MONTH = either(" ".join(WEEKDAYS)), either(" ".join(MONTHS))
_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "a few": 3} | {w: n for n, w in enumerate(NUMBER_WORDS.split(), 1)}
_COUNT = r"(?:\d{1,3}|" + "|".join(sorted(_COUNTS, key=len, reverse=True)) + ")"
_UNIT = "(?:day|weekend|week|month|year)"
_PART = "(?:morning|afternoon|evening|night)"
_RELATIVE = pattern(
    r"\b(?P<lead>(?:since|until|till|from|by|for|of|before|after) )?(?:earlier |later |just )?(?:"
    rf"(?P<day>(?:the )?day before yesterday|(?:the )?day after tomorrow|yesterday|tomorrow|today|tonight|last night"
    rf"|this {_PART})(?: {_PART})?"
    rf"|(?:about |around )?(?P<ago>{_COUNT}) (?P<ago_unit>{_UNIT})s? ago"
    rf"|in (?P<ahead>{_COUNT}) (?P<ahead_unit>{_UNIT})s?(?:' time)?"
    rf"|(?<!the )(?<!my )(?P<shift>last|this past|this coming|this|next) (?P<unit>{_UNIT}|{_WEEKDAY}|{_MONTH})"
    rf"|(?:on |(?<=until )|(?<=till ))(?P<weekday>{_WEEKDAY})|in (?P<month>{_MONTH})(?!,? \d)"
    r")\b(?!'s)"
)
_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_ABSOLUTE = pattern(rf",? ?\b(?:(?:on|in|around) )?(?:the (?:week|weekend) of )?(?:\d{{1,2}} )?{_MONTH} \d{{4}}\b,?")

FUTURE = pattern(
    rf"\b(?:tomorrow|tonight|(?:next|this|on) (?:{_UNIT}|{_WEEKDAY})|in (?:{_MONTH}|{_COUNT} {_UNIT}s?))\b"
)
_BE = (
    rf"^(?:I|we)(?:'m|'re| am| are|'ve been| have been| feel| felt| was)(?:"
    rf" (?:{ADVERB}|so|very|a bit|a little|quite|pretty|super|feeling|kind of|not))*"
)
MOOD = pattern(
    _BE
    + " "
    + either(
        "tired exhausted sleepy knackered shattered drained hungry starving thirsty bored sad down(?!_to) upset"
        " angry annoyed furious"
        " frustrated grumpy cranky stressed nervous worried overwhelmed excited thrilled happy miserable ill sick"
        " unwell"
        " jealous wonderful gutted chuffed relieved devastated heartbroken stoked pumped shocked surprised"
        " impressed hungover cold"
        " hot busy late awful terrible rubbish low meh better great good wiped fed_up jet-?lagged swamped"
        r" in_an?_\w+_mood anxious(?=_about|\W*$) lonely"
    )
    + r"\b(?! (?:at|with|in|when|whenever|during|around|of|every|most|all the time|on \w+days))"
    r"|^I(?:'ve| have)?(?: got| caught)? (?:a|an|the) (?:\w+ )?(?:cold|headache|flu|fever|hangover|sore throat|cough)\b"
)
_ERRAND = pattern(
    _BE
    + " "
    + either(
        "trying_to spending_(?:the|a)_(?:\\w+_)?(?:week|weekend|day|night|month|summer) eyeing"
        " looking_(?:for|to|at) having sitting waiting watching eating cooking"
        " making(?=_(?:dinner|lunch|breakfast|tea|coffee))"
        " heading visiting travel+ing staying packing off_to"
        " on_(?:holiday|vacation|a_trip|my_way|the_(?:train|bus|way)) away about_to"
        r" at_(?:the_\w+|work|home)(?=\W*$) in_\w+(?:_\w+)?_for_(?:a|an|the|work|\w+_(?:days|weeks))"
    )
    + r"\b"
)
# Short of a plan, but more than a wish: the speaker is weighing a step in their life.
INTENDS = pattern(
    r"^(?:I|we)(?:'m|'re| am| are|'ve been)?(?: also| really| seriously)? "
    r"(?:(?:considering|thinking (?:about|of)|leaning towards?)"
    r" (?:moving|buying|getting|studying|applying|becoming|going back"
    r"|quitting|retiring|selling|teaching|adopting|(?-i:[A-Z])\w+)"
    r"|want to (?:be an?|become|study|move|retire|adopt|go back to|travel|work (?:as|at|in)))\b"
)
_PLAN = pattern(
    r"\b(?:plan(?:ning|s)? (?:to|on|a|an|my|our)|going (?:to|on)|will|about to|upcoming|coming up|flying to|moving"
    r" to)\b|'ll\b"
)
_LASTING = pattern(
    r"\b(?:every|each|always|usually|never|birthday|anniversary|allerg\w+|favou?rite|best|record|new|no longer|any"
    r" ?more|"
    r"start(?:ed)?|as of|sober|since|now(?<!right now))\b|\b(?:I'm|I am|is|turn|turns) \d+\b"
)


@dataclass(frozen=True)
class _Span:
    first: date
    last: date
    preposition: str
    name: str


def is_past_tense(statement: str) -> bool:
    """Whether its first verb is in the past or the perfect."""
    for word in tokens(re.sub(r"n't\b", "", statement)):
        if word in ("am", "m", "is", "are", "re", "will", "ll", "do", "does"):
            return False
        if word in ("ve", "been") or is_past(word):
            return True
    return False


def anchor(statement: str, said_at: datetime) -> tuple[str, datetime | None]:
    """The statement with dates in place of relative times, and when it lapses, if it does."""
    past, today = is_past_tense(statement), said_at.date()
    habit = re.search(r"\b(?:every|each|always|usually|birthday|anniversary)\b", statement, re.IGNORECASE)
    planned = not past and bool(_PLAN.search(statement) or re.search(r"(?:'m|'re| am| is| are) \w+ing\b", statement))
    spans: list[_Span] = []

    def dated(found: re.Match[str]) -> str:
        # "I swim on Monday" and "I ski in March" are habits; "I ran it in two days" is a duration.
        vague = found["weekday"] or found["month"] or found["ahead"]
        appointment = found["weekday"] and re.search(r"\b(?:have|got|is) ", statement) and not past
        if vague and (habit or not (past or planned or appointment or found["lead"]) or (past and found["ahead"])):
            return found[0]
        spans.append(span := _span(found, today, past))
        return f"{found['lead']}{span.name}" if found["lead"] else f"{span.preposition} {span.name}"

    text = _RELATIVE.sub(dated, statement)
    text = text[:1].upper() + text[1:]
    ahead = [span.last for span in spans if span.last >= today]
    if (
        MOOD.match(statement)
        and not (habit or (past and " because " in statement))
        and not (ahead and max(ahead) > today)
    ):
        return text, said_at + _MOOD_LASTS
    if INTENDS.match(statement):
        return text, said_at + _PLAN_LASTS
    if past or (_LASTING.search(statement) and not planned) or habit:
        return text, None
    if ahead:
        return text, datetime.combine(max(ahead) + timedelta(days=1), time(), said_at.tzinfo)
    if _ERRAND.match(statement):
        return text, said_at + _ERRAND_LASTS
    return text, said_at + _PLAN_LASTS if _PLAN.search(statement) else None


def undated(text: str) -> str:
    """Without the dates that `anchor` writes. NLI takes two different dates for a contradiction."""
    return " ".join(_ABSOLUTE.sub(" ", text).split()).replace(" .", ".")


def day(when: date) -> str:
    return f"{when.day} {month_name(when)} {when.year}"


def _span(found: re.Match[str], today: date, past: bool) -> _Span:
    if found["day"]:
        return _around(today + timedelta(days=_DAYS.get(found["day"].lower().removeprefix("the "), 0)), "day")
    if count := found["ago"] or found["ahead"]:
        steps = (_COUNTS.get(count.lower()) or int(count)) * (-1 if found["ago"] else 1)
        return _shifted(today, (found["ago_unit"] or found["ahead_unit"]).lower(), steps)
    shift = (found["shift"] or "").lower()
    unit = (found["unit"] or found["weekday"] or found["month"]).lower()
    backwards = shift in ("last", "this past") or (past and shift not in ("next", "this coming"))
    if unit in WEEKDAYS:
        forward = (WEEKDAYS.index(unit) - today.weekday()) % 7
        return _around(today + timedelta(days=forward - 7 if backwards else forward or 7 * (shift == "next")), "day")
    if unit in MONTHS:
        forward = (MONTHS.index(unit) + 1 - today.month) % 12
        same = forward == 0 and shift not in ("last", "next")
        return _shifted(today, "month", 0 if same else forward - 12 if backwards else forward or 12)
    if unit == "weekend" and shift == "this" and past and today.weekday() < WEEKDAYS.index("saturday"):
        return _shifted(today, unit, -1)
    return _shifted(today, unit, {"last": -1, "this past": -1, "next": 1}.get(shift, 0))


def _shifted(today: date, unit: str, steps: int) -> _Span:
    step = {"day": relativedelta(days=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}
    return _around(today + step.get(unit, relativedelta(weeks=1)) * steps, unit)


def _around(when: date, unit: str) -> _Span:
    monday = when - timedelta(days=when.weekday())
    sunday = monday + timedelta(days=6)
    match unit:
        case "week":
            return _Span(monday, sunday, "in", f"the week of {day(monday)}")
        case "weekend":
            saturday = sunday - timedelta(days=1)
            return _Span(saturday, sunday, "on", f"the weekend of {day(saturday)}")
        case "month":
            return _Span(when.replace(day=1), when + relativedelta(day=31), "in", f"{month_name(when)} {when.year}")
        case "year":
            return _Span(date(when.year, 1, 1), date(when.year, 12, 31), "in", str(when.year))
    return _Span(when, when, "on", day(when))
