"""Restoring the "I" or "my" that people leave out."""

import re

from assistant.persona.language.words import (
    ADVERB,
    AUXILIARY,
    BEING,
    MEN,
    NAME,
    NUMBER,
    PERSON,
    WOMEN,
    classes,
    content,
    either,
    has_verb,
    is_past,
    lowered,
    pattern,
    tokens,
    verb_forms,
)

_LEAD = rf"(?:(?:{ADVERB}|no longer|yesterday|today|these days|nowadays) )*"
_NO_ROLE = either(
    r"result matter rule side follow start first_step bonus treat reminder test joke gift child kid teen\w* list table"
    " example alternative aside ai"
)
_A_STATE = either(
    r"allergic_to (?:not_)?a_(?:big_|huge_)?fan_of based_in originally_from vegan vegetarian lactose_intolerant"
    rf" (?:left|right)-handed \d+_years_old (?:\d+_\w+_)?pregnant {NUMBER}_\w+_(?:sober|clean|smoke-free)"
    r" (?:up|down)_to_\W?\d+ (?:terrified|scared|afraid)_of obsessed_with not_(?:too_|very_|that_)?keen_on"
    r" back_to_\w+ing(?=_\w) off_(?:the|my)(?!_top)"
    r" (?:married|engaged|divorced|retired|single|unemployed)(?=_(?:to|with|for|now|since|again)\b|$)"
)
# These verbs open a statement far more often than a command.
_OF_ONESELF = either(
    r"(?:hit|set)_a_new_(?:\w+_){0,2}(?:best|max|record|high|pb|pr) love hate adore prefer dislike own am used_to"
    r" haven't_\w+ teach(?!_me|_us) study_at drive_an?"
    r" speak_(?-i:[A-Z])\w+"
    r" can't_(?!believe|wait|you|be_|hurt|go_wrong|find|figure|get_(?!enough|through))\w+"
    r" live_(?:in|on|with|alone|near|by) work_(?:at|as|in|for|from|nights|remotely|part|full)"
    rf" have_(?:{NUMBER}|been|never|had) play_(?:the|bass|guitar|piano) (?<=no_longer_)\w+"
    r" don't_(?:eat|drink|smoke|drive|own|have|like|live|work)"
)
_A_ROLE = (
    r"(?:single|new|first-time|stay-at-home|retired|full-time|part-time|working|total|complete|absolute|lifelong"
    r"|longtime|recovering|former|\w+[- ]year) (?:\w+ )?"
    r"(?:mum|mom|dad|parent|student|beginner|newbie|nurse|vegan|\w{3,}(?:er|ist|ian))(?: of \w+| with [\w ]+)?"
    r"|(?!(?:my|the|an?|this|that|any|one|hi|hey|dear) )(?:\w+ ){1,2}(?:operator|engineer|developer|designer|teacher"
    r"|driver|worker"
    r"|manager|technician|analyst|student|nurse|chef|owner|\w+(?:ologist|ician|apist))"
    r"|(?:mum|mom|dad|mother|father|parent) (?:of|to) [\w -]+"
    r"|(?:big|huge|massive|lifelong|die-?hard|keen|avid)"
    r" (?:\w+ ){0,3}(?:fan|nerd|buff|lover|\w{3,}(?:er|ist))(?: of .+)?"
)
_NOT_HERE = either(
    "same not over right in out nothing it is are all new hot cold late raining help look start click stop good fine"
    " problem issue question live work moved been I we"
)
# Each shape of clause, and the statement that it stands for. `{a}` is the match with its article.
_SHAPES = tuple(
    (pattern(shape), statement)
    for shape, statement in (
        (
            r"(?:you can |just |everyone |people |friends )?calls? me"
            r" (?!(?:back|later|at|on|when|if|tomorrow|an?|crazy|old|maybe)\b)([^\s,]+(?: (?-i:[A-Z])\w+)?)",
            "I like to be called {0}",
        ),
        (
            rf"(?!.*\b(?:s?he|they)\b)(?:speaking )?(?:as|being)"
            rf" (an? (?!{_NO_ROLE}\b)[^,]+?|someone (?:who|with) [^,]+?)"
            r"(?:,|$| (?=(?:I|what|how|which|should|can)\b))",
            "I'm {0}",
        ),
        (rf"({_A_ROLE})$", "I'm {a}"),
        (r"((?:proud |new |happy )?owner of .+)", "I'm the {lower}"),
        (
            rf"(?:meet|there's|say hello to) (?:an?|our|my|the) new.*?\b(an? (?:\w+ ){{1,2}}(?:named|called) {NAME})",
            "I have {0}",
        ),
        (rf"(?!.*(?:\b{_NOT_HERE}\b|'s\b))(?:an? )?((?:[\w-]+ ){{0,3}}[\w-]+) here$", "I'm {a}"),
        (r"being (?!honest|frank|serious|fair|realistic|able|.* (?:is|was|makes|has)\b)([^,]+)", "I'm {0}"),
        (r"having (\w+ed\b[^,]+|been [^,]+)", "I have {0}"),
        (rf"with ((?:an?|{NUMBER}) (?:[\w-]+ ){{0,2}}(?:{BEING}|newborn|teenagers?)\b[^,]*)", "I have {0}"),
        (r"no more (\w+ing\b.*?)(?: for (?:me|us))?$", "I'm no longer {0}"),
        (r"(new (?:(?! is | was )[^:,])+?)(?::|,| -) (?!I\b)(\S.*)", "My {lower} is {1}"),
        (rf"(?!.*\b(?:recipes?|options?|ideas?|food|is|are)\b)({_LEAD}{_A_STATE}\b.*)", "I'm {lower}"),
        (rf"({_LEAD}(?:{_OF_ONESELF}|have an? {BEING})\b.*)", "I {lower}"),
    )
)
_PRAISE = pattern(
    r"(?!option|step|number|answer|everything|life|today)[\w-]+(?: [\w-]+){0,2} (?:is|are)"
    r" (?:so |really |just |indeed )?"
    r"(?:the (?:best|worst)|amazing|awesome|delicious|disgusting|gross)$"
)
_OWNED = pattern(
    rf"(?:the )?((?:favou?rite|name|birthday|(?:new|current) (?-i:[a-z])\w+|job|work(?= (?:is|has|was))|{WOMEN}|{MEN}"
    rf"|partner|boss"
    rf"|kids(?= are \w+ing| are \d)|landlord|dog|cat|puppy|kitten|{PERSON}(?= {NAME}))\b.*)"
)
_A_HABIT = pattern(
    r"(?:just|usually|mostly|normally|also) (?!(?:like|do|let|make|keep|give|tell|use|say|want|need) )(\w+)"
    r" (?:my|to|at)\b"
)
_IMPERSONAL = either(
    "was were worked sounded looked seemed helped happened failed crashed noted understood agreed fixed solved"
    " based given said"
    " expected"
)


def with_subject(clause: str) -> str | None:
    """The clause as a statement about its speaker, if it is one that left out "I" or "my"."""
    for shape, statement in _SHAPES:
        if found := shape.match(clause):
            return statement.format(*found.groups(), lower=lowered(found[1]), a=_with_article(lowered(found[1])))
    if _PRAISE.match(clause) and content(clause.split()[0]):
        return f"I think {lowered(clause)}"
    if (found := _A_HABIT.match(clause)) and "VB" in verb_forms(found[1]):
        return f"I {lowered(clause)}"
    if (found := _OWNED.match(clause)) and has_verb(clause):
        return f"My {lowered(found[1])}"
    found = re.match(rf"{_LEAD}([a-z]+) (?!(?:by|of)\b)\S", clause, re.IGNORECASE)
    subject = _subject_of(found[1].lower(), clause[found.end(1) :]) if found else None
    return f"{subject} {lowered(clause)}" if subject else None


def _subject_of(verb: str, rest: str) -> str | None:
    """What is missing in front of a clause that opens with a verb in the past or a participle."""
    # In "Running is fun" and "Baked beans are cheap", the first word belongs to the subject.
    is_noun = re.match(
        r"(?: (?!I\b)[\w'-]+){0,3} (?:is|are|was|were|has|can|would|will|makes?|helps?|(?:give|bore|annoy)s? me)\b",
        rest,
    )
    if is_noun or (re.fullmatch(_IMPERSONAL, verb) and not re.match(r"worked (?:as|at|in) ", verb + rest)):
        return None
    owning = verb == "got" and re.match(rf" (?:an?|{NUMBER}) (?:\S+ ){{0,4}}{BEING}\b", rest)
    if owning or verb in ("been", "gone", "taken", "grown"):
        return "I've"
    if re.match(r"(?:born|diagnosed|promoted|laid off|raised|accepted into)\b", verb + rest):
        return "I was"
    if is_past(verb) or (not classes(verb) and verb.endswith("ed")):
        return "I"
    ongoing = "VBG" in verb_forms(verb) and verb != "being" and "ADJ" not in classes(verb)
    return "I'm" if ongoing and not _has_predicate(rest) else None


def _has_predicate(rest: str) -> bool:
    """Whether a verb follows, so that an opening "-ing" is a subject: "Choosing a tree requires care"."""
    return any(
        re.fullmatch(rf"{AUXILIARY}|sounds|seems|takes|makes|helps|keeps|gives", word)
        or (classes(word).keys() == {"VERB"} and verb_forms(word) & {"VBZ", "VBD"})
        for word in tokens(re.split(r"\b(?:I|we|that|which|who|when|because)\b", rest)[0])
    )


def _with_article(role: str) -> str:
    known = classes(role.split(" of ")[0].split()[-1])
    return role if "ADJ" in known and "NOUN" not in known else f"{'an' if role[0] in 'aeiou' else 'a'} {role}"
