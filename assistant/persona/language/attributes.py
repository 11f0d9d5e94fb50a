"""The attributes that have one value at a time, such as a home or an age."""

import re

from assistant.persona.language.words import NAME, NUMBER, content, either, inflect, pattern

NO_MATTER = content(
    "new old current main go say start use like love enjoy time day year week month every take make dr mr mrs ms"
)
"""Words too general to say what a fact is about."""

_PLACE = (
    r"(?P<value>(?!(?:an?|the|my|our|his|her) )[^,.]+?)(?="
    r" (?:with|for|in|at|on|now|since|last|to|and|after|because|these)\b|[,.]|$)"
)
_VALUE = r"(?P<value>[^,.]+?)(?= (?:with|for|now|since|after|because|these)\b|[,.]|$)"
BE = r"(?:am|is|are|have been|has been)"
_NO_EMPLOYER = r"(?!(?:an?|the|my|our|home|night|least|weekends?|myself)\b)"
DIET = either("vegan vegetarian veggie pesc[ae]tarian plant-based keto paleo carnivore omnivore")
STATUS = either("single married engaged divorced separated widowed")

# Each attribute, with the ways in which people state or change it, and the plain
# present-tense sentence that this amounts to. NLI sees no conflict between living in Leeds and having moved to
# Porto; between living in Leeds and living in Porto it does.
_ATTRIBUTES = tuple(
    (name, pattern(source), state)
    for name, source, state in (
        (
            "home",
            rf"\b(?:lives?|living|resides?|based|settled|home is|(?:flat|house|apartment|place) is)(?: [^,]*?)?? in"
            rf" {_PLACE}",
            "live in {}",
        ),
        (
            "home",
            rf"(?:^(?:have |has )?|\band )(?:moved|relocated|emigrated|made the move)(?:"
            rf" (?:house|home|back|up|down|over|out|again|here|across|north|south))*(?: from [^,]+?)? to {_PLACE}",
            "live in {}",
        ),
        ("home", rf"^{BE} (?:back )?in (?P<value>{NAME}(?: {NAME})*)(?= now| these days| for good)", "live in {}"),
        (
            "dwelling",
            r"^(?:lives?|am living) (?:alone )?(?:in|on) (?P<value>an? [^,.]+?)(?= in | with | now|[,.]|$)",
            "live in {}",
        ),
        (
            "dwelling",
            r"^(?:have |has )?moved (?:in)?to (?P<value>an? [^,.]+?)(?= in | with | now|[,.]|$)",
            "live in {}",
        ),
        (
            "employer",
            rf"^(?:works?|{BE} (?:working|employed)|started working)(?: as [^,]+?)? (?:at|for|by)"
            rf" (?!home|night|least|weekends){_VALUE}",
            "work at {}",
        ),
        (
            "employer",
            rf"^(?:have |has )?(?:joined|started at|got hired (?:at|by)) {_NO_EMPLOYER}{_VALUE}",
            "work at {}",
        ),
        (
            "employer",
            rf"(?:\b(?:job|role|position|post)(?: is)?(?: as [^,]+?)? (?:at|with)|\bemployer(?: is|,)) {_VALUE}",
            "work at {}",
        ),
        (
            "role",
            rf"^(?:works?|{BE} working|started(?: work| working)?|retrained|qualified|got a (?:new )?job) as {_VALUE}",
            "work as {}",
        ),
        ("role", rf"\b(?:promoted to|^job is) {_VALUE}", "work as {}"),
        (
            "partner",
            rf"^(?:{BE}|(?:have |has )?got(?:ten)?) (?:happily |newly )?(?P<value>{STATUS}(?: to \w+)?)",
            "am {}",
        ),
        (
            "partner",
            rf"^(?:{BE}|started) (?:dating|seeing someone|going out with|in a relationship)(?P<value>)",
            "am in a relationship",
        ),
        (
            "diet",
            rf"^(?:{BE}|went|became|turned|(?:have|has) gone) (?:an? )?(?:strict |fully )?(?P<value>{DIET})\b",
            "am {}",
        ),
        (
            "age",
            rf"^(?:{BE}|(?:have |has )?turned) (?P<value>{NUMBER})(?: years old| now| already|[,.]|$| on | in | and )",
            "am {} years old",
        ),
        ("name", r"^(?:like to be called|go by|name is|is called|is named) (?P<value>\w+)", "am called {}"),
        (
            "weight",
            r"^(?:weighs?|weight is|am (?:down|up) to|am) (?:about |around )?(?P<value>[\d.]+"
            r" ?(?:kg|kilos?|lbs?|pounds|stone|st)\b)",
            "weigh {}",
        ),
        (
            "pay",
            r"^(?:earns?|makes?|(?:salary|pay|income) (?:is|went up to|has gone up to))"
            r" (?:about |around )?(?P<value>\W?\d[\d,.]*k?)",
            "earn {}",
        ),
        ("car", rf"^(?:drives?|{BE} driving|car is) (?P<value>an? [^,.]+?)(?= now| these days|[,.]|$)", "drive {}"),
        (
            "school",
            rf"^(?:stud(?:y|ies)|{BE} (?:studying|a student)|transferred)(?: \w+)?? (?:at|to) {_VALUE}",
            "study at {}",
        ),
        (
            "major",
            rf"^(?:{BE} majoring in|major (?:in|is)|(?:changed|switched) (?:my )?majors? to) {_VALUE}",
            "major in {}",
        ),
        ("born", r"^was born in (?P<value>\d{4})", "was born in {}"),
        ("birthplace", r"^was born in (?P<value>\D[^,.]+)", "was born in {}"),
    )
)
_OWN_THING = pattern(
    r"^(?P<thing>(?:[\w'-]+ ){1,7}?)(?:just |now )?(?:is|are"
    r"|(?:has |have )?(?:gone|went|changed|dropped|risen|rose|increased|came|moved)(?: up| down)? to|hit|reached)"
    r" (?P<value>.+)"
)
_SWAP = pattern(
    r"^(?:have )?(?:changed|switched|replaced|swapped|upgraded|traded(?: in)?)"
    r" (?:my |our )?(?P<thing>(?!to |from |over |me )(?:\w+ ){1,3}?)(?:to|with|for) (?P<value>.+)"
)
_NEW_THING = pattern(
    r"^(?:have )?(?:got|have|bought|hit|set) a (?:new|different)"
    r" (?P<thing>(?:\w+ ?){1,2}?)(?: now)?(?:[,:] | called | named )(?P<value>.+)"
)
# People have one of these at a time.
_ONE_EACH = pattern(
    either(
        "boss manager landlord landlady doctor dentist therapist coach teacher fiancée? wife husband partner"
        " girlfriend boyfriend"
        " best_friend"
    )
    + "$"
)


def attribute_of(predicate: str, who: str, owns: bool, kind: str) -> tuple[str, str]:
    """The attribute that a predicate gives a value to, and the resulting state; empty if there is none."""
    titled = re.match(rf"(?:is (?:called |named )?|name is )(?:now )?(?P<value>{NAME}.*)", predicate)
    if titled and _ONE_EACH.search(kind) and who.lower().endswith(kind):
        return "title", f"My {kind} is {titled['value']}."
    for attribute, regex, state in _ATTRIBUTES:
        if found := regex.search(predicate):
            return attribute, said_of(who, state.format(found["value"]))
    found = _OWN_THING.match(predicate) if owns else _SWAP.match(predicate) or _NEW_THING.match(predicate)
    if found and (
        thing := content(found["thing"].replace("favorite", "favourite").replace("color", "colour")) - NO_MATTER
    ):
        owner = "My" if who == "I" else f"{who}'s"
        named = re.sub(r"\b(?:new|current) ", "", found["thing"]).strip()
        value = re.sub(r"^(?:now |(?:his|her) name is )| (?:now|these days)$", "", found["value"])
        return "my " + " ".join(sorted(thing)), f"{owner} {named} is {value}."
    return "", ""


def said_of(who: str, predicate: str) -> str:
    """A sentence from a predicate that is worded for "I"."""
    verb, _, rest = predicate.partition(" ")
    if who != "I":
        verb = {"am": "is", "was": "was", "don't": "doesn't", "have": "has"}.get(verb) or inflect(verb, "VBZ")
    return f"{who[0].upper()}{who[1:]} {verb} {rest}."
