"""What a fact claims: about whom, which attribute of theirs, and whether it reports a change."""

import re
from dataclasses import dataclass
from functools import lru_cache

from assistant.persona.language.dates import undated
from assistant.persona.language.words import (
    ADVERB,
    BEING,
    NAME,
    NEGATION,
    NUMBER,
    content,
    either,
    inflect,
    is_past,
    lemma,
    pattern,
    tokens,
    verb_forms,
)

_PLACE = r"(?P<value>(?!(?:an?|the|my|our|his|her) )[^,.]+?)(?= (?:with|for|in|at|on|now|since|last|to|and|after|because|these)\b|[,.]|$)"
_VALUE = r"(?P<value>[^,.]+?)(?= (?:with|for|now|since|after|because|these)\b|[,.]|$)"
_BE = r"(?:am|is|are|have been|has been)"
_NO_EMPLOYER = r"(?!(?:an?|the|my|our|home|night|least|weekends?|myself)\b)"
_DIET = either("vegan vegetarian veggie pesc[ae]tarian plant-based keto paleo carnivore omnivore")
_STATUS = either("single married engaged divorced separated widowed")

# Attributes that have one value at a time, each with the ways in which people state or change it, and the plain
# present-tense sentence that this amounts to. NLI sees no conflict between living in Leeds and having moved to
# Porto; between living in Leeds and living in Porto it does.
_ATTRIBUTES = tuple(
    (name, pattern(source), state)
    for name, source, state in (
        (
            "home",
            rf"\b(?:lives?|living|resides?|based|settled|home is|(?:flat|house|apartment|place) is)(?: [^,]*?)?? in {_PLACE}",
            "live in {}",
        ),
        (
            "home",
            rf"^(?:have |has )?(?:moved|relocated|emigrated)(?: (?:house|home|back|up|down|over|out|again|here|across|north|south))*(?: from [^,]+?)? to {_PLACE}",
            "live in {}",
        ),
        ("home", rf"^{_BE} (?:back )?in (?P<value>{NAME}(?: {NAME})*)(?= now| these days| for good)", "live in {}"),
        (
            "dwelling",
            rf"^(?:lives?|am living) (?:alone )?(?:in|on) (?P<value>an? [^,.]+?)(?= in | with | now|[,.]|$)",
            "live in {}",
        ),
        (
            "dwelling",
            rf"^(?:have |has )?moved (?:in)?to (?P<value>an? [^,.]+?)(?= in | with | now|[,.]|$)",
            "live in {}",
        ),
        (
            "employer",
            rf"^(?:works?|{_BE} (?:working|employed)|started working)(?: as [^,]+?)? (?:at|for|by) (?!home|night|least|weekends){_VALUE}",
            "work at {}",
        ),
        (
            "employer",
            rf"^(?:have |has )?(?:joined|started at|got hired (?:at|by)) {_NO_EMPLOYER}{_VALUE}",
            "work at {}",
        ),
        (
            "employer",
            rf"\b(?:job|role|position|post|employer is)(?: is)?(?: as [^,]+?)? (?:at|with|(?<=employer is )){_VALUE}".replace(
                "(?:at|with|", "(?:at |with |"
            ),
            "work at {}",
        ),
        (
            "role",
            rf"^(?:works?|{_BE} working|started(?: work| working)?|retrained|qualified|got a (?:new )?job) as {_VALUE}",
            "work as {}",
        ),
        ("role", rf"\b(?:promoted to|^job is) {_VALUE}", "work as {}"),
        (
            "partner",
            rf"^(?:{_BE}|(?:have |has )?got(?:ten)?) (?:happily |newly )?(?P<value>{_STATUS}(?: to \w+)?)",
            "am {}",
        ),
        (
            "partner",
            rf"^(?:{_BE}|started) (?:dating|seeing someone|going out with|in a relationship)(?P<value>)",
            "am in a relationship",
        ),
        (
            "diet",
            rf"^(?:{_BE}|went|became|turned|(?:have|has) gone) (?:an? )?(?:strict |fully )?(?P<value>{_DIET})\b",
            "am {}",
        ),
        (
            "age",
            rf"^(?:{_BE}|(?:have |has )?turned) (?P<value>{NUMBER})(?: years old| now|[,.]|$| on | in | and )",
            "am {} years old",
        ),
        ("name", rf"^(?:like to be called|go by|name is|is called|is named) (?P<value>\w+)", "am called {}"),
        (
            "weight",
            r"^(?:weighs?|weight is|am (?:down|up) to|am) (?:about |around )?(?P<value>[\d.]+ ?(?:kg|kilos?|lbs?|pounds|stone|st)\b)",
            "weigh {}",
        ),
        (
            "pay",
            r"^(?:earns?|makes?|(?:salary|pay|income) (?:is|went up to|has gone up to)) (?:about |around )?(?P<value>\W?\d[\d,.]*k?)",
            "earn {}",
        ),
        ("car", rf"^(?:drives?|{_BE} driving|car is) (?P<value>an? [^,.]+?)(?= now| these days|[,.]|$)", "drive {}"),
        (
            "school",
            rf"^(?:stud(?:y|ies)|{_BE} (?:studying|a student)|transferred)(?: \w+)?? (?:at|to) {_VALUE}",
            "study at {}",
        ),
        (
            "major",
            rf"^(?:{_BE} majoring in|major (?:in|is)|(?:changed|switched) (?:my )?majors? to) {_VALUE}",
            "major in {}",
        ),
        ("born", rf"^was born in (?P<value>\d{{4}})", "was born in {}"),
        ("birthplace", rf"^was born in (?P<value>\D[^,.]+)", "was born in {}"),
    )
)
# Events that end whatever held of a part of life, without naming it, and the state that they leave behind.
_ENDINGS = tuple(
    (topic, pattern(source), state)
    for topic, source, state in (
        (
            "work",
            r"\b(?:laid off|redundant|fired|sacked|let go|retired|resigned|unemployed|jobless|out of work|between jobs|(?:quit|left|lost) (?:my|his|her) (?:old )?job|don't have a job)\b",
            "don't have a job",
        ),
        (
            "study",
            r"\b(?:graduated|dropped out|(?:finished|completed|defended|submitted) (?:my|his|her) (?:degree|phd|thesis|master's|masters|studies|doctorate|dissertation)|(?:finished|left) (?:school|uni|university|college))\b",
            "am no longer a student",
        ),
        (
            "love",
            r"\b(?:broke up|broken up|split up|divorced?|separated|dumped|called off|ended things|left me)\b",
            "am single",
        ),
        (
            "pregnancy",
            r"\b(?:gave birth|had (?:the|my|our|a) baby|(?:baby|son|daughter) (?:\w+ )?(?:was born|arrived)|miscarr\w+)\b",
            "am no longer pregnant",
        ),
    )
)
TOPIC_HOLDS = {
    "work": "have a job",
    "study": "am a student",
    "love": "am in a relationship",
    "pregnancy": "am pregnant",
}
"""What a fact has to entail for one of those endings to end it: losing a job ends "a nurse", but not "a dad"."""
# Parts of life, so that facts with no word in common still meet.
_TOPICS = {
    topic: pattern(rf"\b{either(words)}\b")
    for topic, words in {
        "work": r"jobs? work\w* employ\w+ unemployed career hired promot\w+ retired freelanc\w+ company teach (?:am|is|became)_an?(?!_(?:big|huge|fan|bit)) business intern shifts?",
        "study": r"student stud(?:y|ies|ying) uni university college school degree phd major\w* undergrad\w* freshman sophomore thesis",
        "love": rf"{_STATUS} dating wife husband girlfriend boyfriend partner fianc\w+ relationship wedding",
        "pregnancy": "pregnant expecting",
        "diet": rf"{_DIET} meat fish steak chicken dairy diet",
        "home": r"lives? living moved rent\w* flat apartment house mortgage landlord roommates? flatmates? homeowner",
        "vehicle": r"cars? drives? driving truck van motorbike commute",
        "drink": r"drink\w* alcohol beers? wine sober teetotal",
        "smoking": r"smok\w+ cigarettes? vap\w+ nicotine",
    }.items()
}

_SUBJECT = pattern(
    rf"\b(?:my|our) (?:new |current |{NUMBER} )?(?P<kind>(?:[\w-]+ )??{BEING})\b(?:,? (?P<name>{NAME}),?)?+(?! and I)(?P<owns>'s?(?= ))?"
    rf"|\b(?:I|we|my|our)\b|^(?P<bare>{NAME})(?= (?:is|has|lives|works|\w+ed)\b)(?!.*\b(?:my|me|our|I)\b)"
)
_OWN_THING = pattern(
    r"^(?P<thing>(?:[\w'-]+ ){1,7}?)(?:just |now )?(?:is|are|(?:has |have )?(?:gone|went|changed|dropped|risen|rose|increased|came|moved)(?: up| down)? to|hit|reached) (?P<value>.+)"
)
_SWAP = pattern(
    r"^(?:have )?(?:changed|switched|replaced|swapped|upgraded|traded(?: in)?) (?:my |our )?(?P<thing>(?!to |from |over |me )(?:\w+ ){1,3}?)(?:to|with|for) (?P<value>.+)"
)
_NEW_THING = pattern(
    r"^(?:have )?(?:got|have|bought) a new (?P<thing>(?:\w+ ?){1,2}?)(?:[,:] | called | named )(?P<value>.+)"
)
_LEFT_BEHIND = pattern(
    r"\b(?:(?:switched|changed|moved|migrated|transferred|upgraded|converted)(?: \w+){0,2} (?:away )?from|swapped|traded(?: in)?|replaced|ditched|instead of) (.+?)(?: to | for | with |,|$)"
)
_EXPANSIONS = ((r"'m\b", " am"), (r"'re\b", " are"), (r"'ve\b", " have"), (r"\bname's\b", "name is"))

ENDS = pattern(
    r"\b(?:no longer|any ?more|no more|used to|quit|stopped|g[ia]ven? up|g[ia]ven? (?:\w+ ){0,3}away|sold|got(?:ten)? rid|cancell?ed|deleted|left|dropped(?! to)|ditched|"
    r"died|passed away|put (?:\w+ ){0,3}(?:down|to sleep)|rehomed|lost|stolen|scrapped|total+ed|closed|shut down|paid off|cut out|c[ao]me off|went off|gone off|"
    r"finished|ended|done with|gr[eo]wn? out of|outgr[eo]wn?|recovered|cured|healed|cleared up|moved out|stepped down|retired from|packed in|shaved(?: off)?|donated|returned|got over)\b"
)
REPLACES = pattern(
    r"\b(?:switch(?:ed)?|swapped|changed|replaced|traded|upgraded|moved|migrated|transferred|converted|became|promoted|instead|now|nowadays|these days|"
    r"again|back to|from now on|(?:up|down) to|no more|any ?more|turns out)\b"
)
CORRECTS = pattern(r"\b(?:correction|typo|I meant|misspoke|my mistake|wrong|scratch that|I lied|mixed up|actually)\b")
ADDS = pattern(r"\b(?:also|as well|another|second|in addition|on the side|on top of|alongside)\b|\btoo\b(?! \w)")
_CIRCUMSTANCE = pattern(
    rf"\b(?:when(?:ever)?|while|unless|except|during|after|before|until|sometimes|occasionally|only|(?:at|on) (?:the )?(?:\w+days?|weekends?|nights?|work|home|parties)"
    r"|in (?:the )?(?:mornings?|evenings?|summer|winter|public)|(?:once|twice) a|every \w+day|with (?:my|friends|strangers))\b"
)
_LIKES = either("love like enjoy adore prefer")
_DISLIKES = pattern(rf"\b(?:hates?|dislikes?|detests?|loathes?|can't (?:stand|bear))\b")
# A person can do or have any number of these at once.
_MANY_VALUED = pattern(
    rf"^(?:{_BE} |have |started |took up |got |don't |can't |can |never )?(?:"
    + either(
        f"{_LIKES} hate dislike stand have own got keep collect play speak know grow read watch listen eat drink cook bake make"
        " take use do go visit learn study practi[sc]e volunteer subscribe follow wear write teach coach adopt buy bought ride"
        " allergic intolerant interested into afraid scared terrified good bad a_(?:\\w+_)?(?:fan|member) want"
    )
    + r")(?:s|d|ed|ing)?\b"
)
_NO_MATTER = content("new old current main go say start use like love enjoy time day year week month every take make")


@dataclass(frozen=True)
class Claim:
    text: str
    """The fact's words, less its dates."""
    state: str
    """What holds as a result, in the present tense: the text itself unless it reports a change."""
    who: str
    kind: str
    """Whom it is about: empty for the speaker, else such as "sister"."""
    name: str
    predicate: str
    attribute: str
    """The attribute that it gives a value to, if that is one that has a single value."""
    words: frozenset[str]
    topics: frozenset[str]
    ends_topic: str
    """The part of life that it brings to an end, such as work."""
    event: bool
    """Whether it only tells of something that happened, which nothing later can make untrue."""
    negative: bool
    circumstantial: bool
    """Whether it is limited to certain times or situations."""
    many_valued: bool
    verb: str
    left: frozenset[str]
    """What it names as left behind: the X of "from X to Y" or "instead of X"."""

    def about(self, predicate: str) -> str:
        """A sentence that says `predicate`, worded for "I", of this claim's subject."""
        return _said_of(self.who, predicate)

    def shares_subject(self, other: "Claim") -> bool:
        if self.name and other.name:
            return self.name == other.name
        return self.kind == other.kind and (bool(self.kind) or self.name == other.name)


@lru_cache(maxsize=50_000)
def read_claim(fact: str) -> Claim:
    text = undated(fact)
    plain = text.rstrip(".")
    for short, full in _EXPANSIONS:
        plain = re.sub(short, full, plain)
    # What a doctor or a boss did to the speaker is about the speaker.
    plain = re.sub(r"^.*? (\w+ed|put|took) me (?=from|to|on|off)", r"I \1 ", plain)
    subject = _SUBJECT.search(plain)
    groups = subject.groupdict(default="") if subject else {}
    kind, name = groups.get("kind", "").lower(), (groups.get("name") or groups.get("bare", "")).lower()
    predicate = plain[subject.end() if subject else 0 :].strip()
    predicate = re.sub(rf"^((?:{_BE}|have|has) )?(?:(?!never|do )(?:{ADVERB}) )+", r"\1", predicate)
    owns = bool(subject and (groups["owns"] or subject[0].lower() in ("my", "our")))
    who = subject[0].removesuffix(groups["owns"]).replace(",", "") if subject and (kind or name) else "I"
    negative = bool(NEGATION.search(_DISLIKES.sub("", plain))) != bool(_DISLIKES.search(plain))
    attribute, state = (
        ("", "") if NEGATION.search(plain) or "used to" in plain else _attribute(predicate, who, owns, kind)
    )
    if attribute == "title":
        # "My manager is Priya" is about the speaker, whose manager can change.
        attribute, kind, who = f"my {lemma(kind)}", "", "I"
    ended = next(((topic, left) for topic, regex, left in _ENDINGS if regex.search(plain)), None)
    words = content(predicate if kind or name else plain) - _NO_MATTER
    topics = topics_of(plain) | ({ended[0]} if ended else set())
    topics |= {"work"} if attribute in ("employer", "role") else set()
    verb = next((word for word in tokens(predicate) if verb_forms(word) or word in ("don", "can")), "")
    return Claim(
        text=text,
        state=state or (_said_of(who, ended[1]) if ended else text),
        who=who,
        kind=_KINDS.get(kind, kind),
        name=name,
        predicate=predicate,
        attribute=attribute,
        words=words,
        topics=frozenset(topics),
        ends_topic=ended[0] if ended else "",
        event=(is_past(verb) and not owns or "used to" in plain)
        and not (attribute or ended or _STARTS.match(predicate)),
        negative=negative,
        circumstantial=bool(_CIRCUMSTANCE.search(plain)),
        verb=lemma(verb),
        left=content(behind[1]) - _NO_MATTER if (behind := _LEFT_BEHIND.search(plain)) else frozenset(),
        many_valued=bool(_MANY_VALUED.match(predicate)) and not attribute,
    )


_KINDS = {
    "mum": "mother",
    "mom": "mother",
    "mam": "mother",
    "dad": "father",
    "hubby": "husband",
    "puppy": "dog",
    "kitten": "cat",
}
_STARTS = pattern(
    rf"{either('started began took_up bought got adopted joined signed_up switched changed became quit stopped gave_up moved went_back')}\b"
)
# People have one of these at a time.
_ONE_EACH = pattern(
    either(
        "boss manager landlord landlady doctor dentist therapist coach wife husband partner girlfriend boyfriend best_friend"
    )
    + "$"
)


def topics_of(text: str) -> set[str]:
    return {topic for topic, regex in _TOPICS.items() if regex.search(text)}


def _attribute(predicate: str, who: str, owns: bool, kind: str) -> tuple[str, str]:
    titled = re.match(rf"(?:is (?:called |named )?|name is )(?:now )?(?P<value>{NAME}.*)", predicate)
    if titled and _ONE_EACH.match(kind) and who.lower().endswith(kind):
        return "title", f"My {kind} is {titled['value']}."
    for attribute, regex, state in _ATTRIBUTES:
        if found := regex.search(predicate):
            return attribute, _said_of(who, state.format(found["value"]))
    found = _OWN_THING.match(predicate) if owns else _SWAP.match(predicate) or _NEW_THING.match(predicate)
    if found and (
        thing := content(found["thing"].replace("favorite", "favourite").replace("color", "colour")) - _NO_MATTER
    ):
        owner = "My" if who == "I" else f"{who}'s"
        named = re.sub(r"\b(?:new|current) ", "", found["thing"]).strip()
        value = re.sub(r"^(?:now |(?:his|her) name is )| (?:now|these days)$", "", found["value"])
        return "my " + " ".join(sorted(thing)), f"{owner} {named} is {value}."
    return "", ""


def _said_of(who: str, predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    if who != "I":
        verb = {"am": "is", "was": "was", "don't": "doesn't", "have": "has"}.get(verb) or inflect(verb, "VBZ")
    return f"{who[0].upper()}{who[1:]} {verb} {rest}."


def ceased(claim: Claim) -> str | None:
    """The sentence that says that the claim no longer holds, where one can be made."""
    found = re.match(r"(.*?)(?:('m|'re)| (am|is|are)) (.+)", claim.state)
    if found and len(found[1].split()) < 5 and not re.search(r"\b(?:I|we) \w", found[1], re.IGNORECASE):
        verb = {"'m": "am", "'re": "are"}.get(found[2], found[3])
        return None if claim.negative else f"{found[1]} {verb} no longer {found[4]}"
    found = re.match(r"(I|We)(?:'ve been| have been) (.+?)(?: for .*| since .*)?\.?$", claim.state)
    if found:
        return f"I am no longer {found[2]}."
    found = re.match(
        rf"(I|We|My \w+(?: {NAME})?)(?:'ve got| have got)? (.+)", re.sub(r"'ve got\b", " have", claim.state)
    )
    return f"{found[1]} no longer {found[2]}" if found and not NEGATION.search(claim.state) else None
