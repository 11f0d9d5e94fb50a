"""Phrases that name a time of day, a wait or a time zone."""

import re
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import available_timezones

from assistant.language.numbers import NUMBER, ONE_TO_TWELVE, number
from assistant.language.when.parts import TimePhrase, When

PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 21}
_MOMENTS = {"first thing": 8, "breakfast": 8, "lunch": 12, "after lunch": 13, "dinner": 19, "after dinner": 20}
_MOMENTS |= {"after work": 18, "bed": 22, "before bed": 22, "end of day": 17, "eod": 17}
_ZONES = {"utc": "UTC", "gmt": "UTC", "bst": "Europe/London", "uk": "Europe/London", "jst": "Asia/Tokyo"}
_ZONES |= dict.fromkeys(("et", "est", "edt", "eastern"), "America/New_York")
_ZONES |= dict.fromkeys(("ct", "cst", "cdt", "central"), "America/Chicago")
_ZONES |= dict.fromkeys(("mst", "mdt", "mountain"), "America/Denver")
_ZONES |= dict.fromkeys(("pt", "pst", "pdt", "pacific", "california", "san francisco"), "America/Los_Angeles")
_ZONES |= dict.fromkeys(("cet", "cest"), "Europe/Paris") | dict.fromkeys(("ist", "india", "delhi"), "Asia/Kolkata")
_ZONES |= {"aest": "Australia/Sydney", "beijing": "Asia/Shanghai", "china": "Asia/Shanghai"}

_HOUR = rf"(?P<hour>\d\d?(?!\d)|(?:{ONE_TO_TWELVE.replace(' ', '|')})\b)"
_MINUTE = (
    r"(?:[:.h](?P<minute>\d\d)(?::00)?|[ -](?P<words>oh? ?five|ten|fifteen|(?:twenty|thirty|forty|fifty)"
    r"(?:[ -]five)?)\b)"
)
HOUR_AND_MINUTE = f"{_HOUR}{_MINUTE}?"
_HALF = r"\s?(?P<half>[ap])\.?\s?m\b\.?"
_OCLOCK = r"\s?(?:o['’\"]?\s?clock|-?ish)"
_PART = r"(?:morning|afternoon|evening|night)"
# After "at 5" these words leave it a time. Any other makes it a quantity or an address: "at 5 Mill Lane".
_ENDS = (
    r"(?=\s*(?:$|[^\w\s])|\s+(?:to|on|in|that|about|this|next|every|each|daily|to\w+|tm\w+|sharp|and|so|for|i|please"
    r"|pls|plz|thanks|thx|remind|nudge|ping|tell|can|could|would|instead|then|if|at|not|\w+days?|is|works|with)\b)"
)
_UNIT = r"(?:hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z])"
_AMOUNT = rf"(?:\d+\.\d+|{NUMBER}|a couple(?: of)?|a few|an?\b)"
LENGTH = (
    r"(?:(?:a )?half(?: an)?[ -]hour|(?:a )?quarter(?: of an)? hour|three quarters of an hour"
    rf"|{_AMOUNT}(?: and a half)?[ -]?{_UNIT}(?: and a half|,?\s?(?:and )?{NUMBER}\s?{_UNIT}|(?<=h)\d\d)?)"
)


def _clock(match: re.Match[str], _: datetime) -> When:
    found = match.groupdict()
    hour, minute = number(found["hour"]), int(found.get("minute") or 0)
    if found.get("words"):
        minute = number(found["words"])
    exact = not 0 < hour <= 12 or found["hour"].startswith("0")
    if hour > 24 or minute > 59:
        raise ValueError("no clock shows that")
    if half := found.get("half"):
        hour, exact = hour if hour > 12 else hour % 12 + (12 if half.lower() == "p" else 0), True
    if share := found.get("share"):
        minutes = {"half": 30, "quarter": 15}.get(share.lower()) or number(share)
        backwards = (found.get("way") or "").lower() in ("to", "till", "before")
        hour, minute = divmod((hour * 60 + (-minutes if backwards else minutes)) % (24 * 60), 60)
        hour = hour if exact else hour or 12
    return When(clock=(hour, minute), exact=exact)


def length(text: str) -> timedelta:
    text = text.lower()
    if "quarter" in text or text.startswith(("half", "a half")):
        return timedelta(minutes=45 if "three" in text else 15 if "quarter" in text else 30)
    seconds = 0.0
    for amount, unit in re.findall(rf"({_AMOUNT})(?: and a half)?[ -]?({_UNIT}|$)", text):
        count = float(amount) if "." in amount else number(amount)
        count += 0.5 if "half" in text and not seconds else 0
        seconds += count * {"h": 3600, "m": 60, "s": 1}[unit[:1] or "m"]
    return timedelta(seconds=seconds)


def _part(match: re.Match[str], now: datetime) -> When:
    return When(part=PARTS[match["part"].lower()], day=now.date() if "this" in match[0].lower() else None)


def _part_then_clock(match: re.Match[str], now: datetime) -> When:
    return _clock(match, now).filled_from(_part(match, now))


def _moment(match: re.Match[str], _: datetime) -> When:
    return When(part=_MOMENTS[re.sub(r"^(?:at|around) |the | ?time$", "", match[0].lower())])


def _notice(match: re.Match[str], _: datetime) -> When:
    if match["length"]:
        return When(before=length(match["length"]))
    return When(before=timedelta(days=number(match["count"]) * (7 if match["unit"].lower() == "week" else 1)))


@cache
def _cities() -> dict[str, str]:
    names = sorted(available_timezones())
    return {key: name for name in names for key in (name.lower(), name.split("/")[-1].replace("_", " ").lower())}


def _zone(match: re.Match[str], _: datetime) -> When | None:
    name = match["name"].lower()
    zone = _ZONES.get(name) or _cities().get(name)
    return When(zone=zone) if zone else None


def _offset(match: re.Match[str], _: datetime) -> When:
    if int(match["hours"]) > 14:
        raise ValueError("no zone is that far from UTC")
    return When(zone=f"{match['sign']}{int(match['hours']):02}:{match['minutes'] or '00'}")


PHRASES = (
    TimePhrase(rf"{_HOUR}{_MINUTE}?(?:{_OCLOCK})?{_HALF}(?:-?ish)?", _clock),
    TimePhrase(rf"(?P<hour>\d\d?) ?(?P<minute>[0-5]\d){_HALF}", _clock),
    TimePhrase(r"(?P<hour>\d\d?)(?::(?P<minute>\d\d))?(?P<half>[ap])", lambda m, now: _clock(m, now) if m[2] else None),
    TimePhrase(r"(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::00)?(?:\s?(?:hrs|h|-?ish))?", _clock),
    TimePhrase(rf"{_HOUR}{_MINUTE}?(?:{_OCLOCK}|(?=\s(?:(?:in the|this|at) {_PART}|tonight)))", _clock),
    TimePhrase(rf"(?:(?:at|by|around)(?: about| around| like)? |@ ?){_HOUR}{_MINUTE}?{_ENDS}", _clock),
    TimePhrase(rf"(?:at |@ ?)(?P<hour>[012]?\d)(?P<minute>[0-5]\d)(?:\s?(?:hrs|hours|h))?{_ENDS}", _clock),
    TimePhrase(rf"(?:(?<=day )|(?<=rrow )|(?<=tmrw ))(?!one\W*$){_HOUR}{_MINUTE}?{_ENDS}", _clock),
    TimePhrase(
        rf"(?:this |at |in the )?(?P<part>{_PART}) {_HOUR}{_MINUTE}?(?:{_HALF}|{_OCLOCK}|{_ENDS})", _part_then_clock
    ),
    TimePhrase(
        rf"(?:a )?(?P<share>half|quarter|five|ten|twenty(?:[ -]five)?|[12][05]|5)(?: minutes)?"
        rf" (?P<way>past|after|to|till|before) {_HOUR}(?:{_HALF}|{_ENDS})",
        _clock,
    ),
    TimePhrase(rf"(?P<share>half) {_HOUR}(?:{_HALF}|{_ENDS})", _clock),
    TimePhrase(r"(?:12\s?)?(?:noon|midday)", lambda *_: When(clock=(12, 0), exact=True)),
    TimePhrase(r"(?:12\s?)?midnight", lambda *_: When(clock=(24, 0), exact=True)),
    TimePhrase(rf"(?:(?:in the|this|at|early|late) )?(?P<part>{_PART})", _part),
    TimePhrase(r"(?:later )?(?:tonight|tonite|2nite)", lambda _, now: When(day=now.date(), part=20)),
    TimePhrase(
        r"first thing|(?:at|around) (?:breakfast|lunch|dinner|bed)(?: ?time)?|(?:lunch|bed) ?time"
        r"|after (?:lunch|dinner|work)|before bed|(?:the )?end of (?:the )?day|eod",
        _moment,
    ),
    TimePhrase(
        rf"(?:in|after)(?: about| around| like| roughly| exactly)? (?P<length>{LENGTH})"
        r"(?:['’]?s? time| from now| or so)?",
        lambda match, _: When(after=length(match["length"])),
    ),
    TimePhrase(rf"(?P<length>{LENGTH}) (?:from now|later)", lambda match, _: When(after=length(match["length"]))),
    TimePhrase(
        rf"in (?P<count>{NUMBER})(?=\W*$| to\b)",
        lambda m, _: When(after=timedelta(minutes=number(m["count"]))) if number(m["count"]) < 100 else None,
    ),
    TimePhrase(
        rf"(?:(?P<length>{LENGTH})|(?P<count>{NUMBER}|a|the) (?P<unit>day|week)s?)"
        r" (?:before(?:hand)?|earlier|early|ahead(?: of)?|in advance)",
        _notice,
    ),
    TimePhrase(r"(?P<name>[a-z]+ [a-z]+) time", _zone),
    TimePhrase(r"(?P<name>[a-z]+) time", _zone),
    TimePhrase(r"(?P<name>utc|gmt|bst|[ecmp][sd]t|ces?t|jst|ist|aest|[a-z]+/[a-z_/]+)", _zone),
    TimePhrase(r"(?<=[\dm] )(?P<name>[ecp]t|eastern|pacific|central)", _zone),
    TimePhrase(r"(?:utc|gmt) ?(?P<sign>[+-])(?P<hours>\d\d?)(?::(?P<minutes>[0-5]\d))?", _offset),
)
