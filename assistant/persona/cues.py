"""Signs of the Big Five in how someone writes and in what they say about themselves."""

import re
from dataclasses import dataclass

from assistant.core.tasks import Level, Trait

# Saying what one is like counts for more than one habit of typing.
_MANNER, _CLAIM = 1.0, 3.0
# Beyond this, a message is more likely pasted than typed.
_LONGEST = 600

_I_AM = r"\b(?:i['’]?m|i am|i['’]ve always been|i tend to be|i get|i can be)\s+(?:(?!not\b|never\b)\w+\s+){0,3}?"


@dataclass(frozen=True)
class Cue:
    name: str
    """Stored with each turn that shows it, so never changed."""
    trait: Trait
    level: Level
    weight: float
    pattern: str


def _claim(name: str, trait: Trait, level: Level, words: str) -> Cue:
    return Cue(name, trait, level, _CLAIM, rf"{_I_AM}(?:{words})\b")


CUES = (
    _claim("calls themselves curious", "openness", "high", "curious person|creative|imaginative|adventurous|artistic"),
    Cue(
        "seeks the new",
        "openness",
        "high",
        _MANNER,
        r"\bi wonder\b|\bwhat if\b|\bcurious\b|\bfascinat|\bintrigu|\bexplor|\bexperiment|\bsurprise me\b"
        r"|\bsomething (?:new|different|unusual)|\bunusual\b|\boff the beaten|\bnever tried\b",
    ),
    _claim("calls themselves traditional", "openness", "low", "traditional|old.fashioned|creature of habit|practical"),
    Cue(
        "keeps to the familiar",
        "openness",
        "low",
        _MANNER,
        r"\bnothing (?:fancy|new|weird|unusual)|\bthe usual\b|\bstick (?:to|with) what|\btried and (?:true|tested)"
        r"|\b(?:hate|don['’]?t like|dislike) (?:change|surprises)|\bkeep it (?:simple|plain)|\bsame as always",
    ),
    _claim(
        "calls themselves organised",
        "conscientiousness",
        "high",
        "organi[sz]ed|perfectionist|methodical|punctual|meticulous|careful person",
    ),
    Cue(
        "plans and checks",
        "conscientiousness",
        "high",
        _MANNER,
        r"\bdouble.check|\bstep.by.step\b|\bchecklist|\bin advance\b|\bplan(?:ning)? ahead|\bprecise|\bthorough"
        r"|\bmake sure\b|\bon schedule\b|\bexact details",
    ),
    _claim(
        "calls themselves messy",
        "conscientiousness",
        "low",
        "disorgani[sz]ed|messy|lazy|forgetful|always late|careless|sloppy|scatterbrained",
    ),
    Cue(
        "takes things as they come",
        "conscientiousness",
        "low",
        _MANNER,
        r"\bprocrastinat|\bwing it\b|\blast.minute\b|\bi (?:keep|always) (?:forget|los)|\bcan['’]?t be bothered"
        r"|\bor whatever\b|\bwhatever works|\bdunno\b|\bidk\b|\bput(?:ting)? it off",
    ),
    _claim("calls themselves outgoing", "extraversion", "high", "outgoing|extr[ao]vert\\w*|sociable|people person"),
    Cue(
        "writes with energy",
        "extraversion",
        "high",
        _MANNER,
        r"!!|![^!]+!|\b(?:so|super|very|really) excited\b|\bthrilled\b|\bcan['’]?t wait\b|\bwoo+\b|\byay\b"
        r"|\blove (?:parties|meeting)|[🎉😄😁🥳🤩]",
    ),
    _claim("calls themselves quiet", "extraversion", "low", "introvert\\w*|shy|quiet person|reserved|homebody|loner"),
    Cue(
        "prefers quiet",
        "extraversion",
        "low",
        _MANNER,
        r"\b(?:hate|avoid|dislike|don['’]?t like|no) (?:crowds|parties|small talk|chit.?chat)|\balone time\b"
        r"|\bkeep to myself|\b(?:rather|prefer to) stay (?:in|home)|\bsomewhere quiet\b|\bkeep it (?:short|brief)",
    ),
    _claim("calls themselves kind", "agreeableness", "high", "easy.?going|people.pleaser|soft.hearted|caring"),
    Cue(
        "writes warmly",
        "agreeableness",
        "high",
        _MANNER,
        r"\bthank(?:s| you) (?:so|very) much|\bappreciate\b|\bgrateful\b|\bif you don['’]?t mind|\bsorry to "
        r"(?:bother|trouble)"
        r"|\b(?:so|very|how) kind\b|\bno worries\b|\bif it['’]?s (?:no|not too much) trouble",
    ),
    _claim("calls themselves blunt", "agreeableness", "low", "blunt|impatient|stubborn|cynical|argumentative"),
    Cue(
        "writes bluntly",
        "agreeableness",
        "low",
        _MANNER,
        r"\bget to the point|\bhurry up|\bshut up|\bwast(?:e|ing) (?:of )?my time|\bjust (?:answer|do it)\b"
        r"|\byou(?:['’]?re| are)? (?:so |an? )?(?:useless|stupid|idiot|hopeless|dumb)|\bspare me\b",
    ),
    _claim("calls themselves a worrier", "neuroticism", "high", "worrier|anxious person|overthinker|easily stressed"),
    Cue(
        "voices worry",
        "neuroticism",
        "high",
        _MANNER,
        rf"{_I_AM}(?:worried|anxious|nervous|stressed|scared|terrified|afraid|tense|overwhelmed|panicking"
        r"|dreading)\b|\bi (?:worry|panic)\b"
        r"|\bgo(?:es)? wrong\b|\bfreaking out",
    ),
    _claim(
        "calls themselves calm", "neuroticism", "low", "calm person|laid.back|level.headed|unflappable|serene|chill"
    ),
    Cue(
        "stays calm",
        "neuroticism",
        "low",
        _MANNER,
        r"\bno (?:rush|stress|big deal)\b|\bnot (?:worried|fussed|bothered)\b|\b(?:it|things)(?:['’]ll| will) work out"
        r"|\b(?:doesn['’]?t|never) (?:bothers?|fazes?|worry|worries) me",
    ),
)


def cues_in(text: str) -> tuple[str, ...]:
    """The names of the cues that a message shows. Quotations and code are someone else's words."""
    own = re.sub(r'```.*?```|"[^"]*"|“[^”]*”|^>[^\n]*', " ", text[:_LONGEST], flags=re.DOTALL | re.MULTILINE)
    return tuple(cue.name for cue in CUES if re.search(cue.pattern, own, re.IGNORECASE))
