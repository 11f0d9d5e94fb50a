"""The parts of a life, such as work or study, and the events that end them."""

from assistant.persona.language.attributes import DIET, STATUS
from assistant.persona.language.words import either, pattern

# Events that end whatever held of a part of life, without naming it, and the state that they leave behind.
_ENDINGS = tuple(
    (topic, pattern(source), state)
    for topic, source, state in (
        (
            "work",
            r"\b(?:laid off|redundant|fired|sacked|let go|retired|resigned|unemployed|jobless|out of work|between"
            r" jobs|(?:quit|left|lost) (?:my|his|her) (?:old )?job|don't have a job)\b",
            "don't have a job",
        ),
        (
            "study",
            r"\b(?:graduated|dropped out|(?:finished|completed|defended|submitted) (?:my|his|her)"
            r" (?:degree|phd|thesis|master's|masters|studies|doctorate|dissertation)|(?:finished|left)"
            r" (?:school|uni|university|college))\b",
            "am no longer a student",
        ),
        (
            "love",
            r"\b(?:broke up|broken up|split up|divorced?|separated|dumped|called off|ended things|left me)\b",
            "am single",
        ),
        (
            "pregnancy",
            r"\b(?:gave birth|had (?:the|my|our|a) baby|(?:baby|son|daughter) (?:\w+ )?(?:was born|arrived)"
            r"|miscarr\w+)\b",
            "am no longer pregnant",
        ),
    )
)
# Parts of life, so that facts with no word in common still meet.
_TOPICS = {
    topic: pattern(rf"\b{either(words)}\b")
    for topic, words in {
        "work": (
            r"jobs? work\w* employ\w+ unemployed career hired promot\w+ retired freelanc\w+ company teach"
            r" (?:am|is|became)_an?(?!_(?:big|huge|fan|bit)) business intern shifts?"
        ),
        "study": (
            r"student stud(?:y|ies|ying) uni university college school degree phd major\w* undergrad\w* freshman"
            r" sophomore thesis"
        ),
        "love": rf"{STATUS} dating wife husband girlfriend boyfriend partner fianc\w+ relationship wedding",
        "pregnancy": "pregnant expecting",
        "diet": rf"{DIET} meat fish steak chicken dairy diet",
        "home": r"lives? living moved rent\w* flat apartment house mortgage landlord roommates? flatmates? homeowner",
        "vehicle": r"cars? drives? driving truck van motorbike commute",
        "drink": r"drink\w* alcohol beers? wine sober teetotal",
        "smoking": r"smok\w+ cigarettes? vap\w+ nicotine",
    }.items()
}


def topics_of(text: str) -> set[str]:
    return {topic for topic, regex in _TOPICS.items() if regex.search(text)}


# "I fired my coach" and "I broke up with my bank" end neither a job nor a love.
_OF_SOMETHING_ELSE = pattern(
    r"\b(?:fired|sacked|retired|dumped|separated|divorced|called off|(?:broken? up|split up|ended things) with)"
    r" (?:my|our|the|an?) "
    r"(?!(?:\w+ )?(?:wife|husband|partner|girlfriend|boyfriend|fianc|gf|bf|wedding|engagement|other day|day|week"
    r"|month|year))"
)


def ending_in(text: str) -> tuple[str, str] | None:
    """The part of life that the text ends, and the state that this leaves."""
    if _OF_SOMETHING_ELSE.search(text):
        return None
    return next(((topic, state) for topic, regex, state in _ENDINGS if regex.search(text)), None)
