"""Between first-person facts and ATOMIC's wording, in which everything is about `PersonX`."""

import re

from assistant.persona.language.words import ADVERB, classes, either, inflect, is_past, pattern, sentence, verb_forms

_TEMPLATES = {
    "xAttr": "I am {}",
    "xEffect": "I {}",
    "xIntent": "I want to {}",
    "xNeed": "I needed to {}",
    "xReact": "I feel {}",
    "xWant": "I want to {}",
    "oEffect": "Others {}",
    "oReact": "Others feel {}",
    "oWant": "Others want to {}",
}
RELATIONS = tuple(_TEMPLATES)

_SENSITIVE = pattern(
    r"\b"
    + either(
        # health
        r"(?:un)?health\w* ill illness sick\w* disease\w* disorder\w* syndrome diagnos\w+ symptoms? doctors?"
        r" hospital\w* clinic\w* surgery"
        r" medic\w+ pills? drugs? therap\w+ treatment cancer\w* diabet\w+ asthma\w* allerg\w+ intoleran\w+ pain\w*"
        r" injur\w+ disab\w+ wheelchair"
        r" blind deaf depress\w+ anxi\w+ autis\w+ adhd bipolar mental\w* suicid\w+ addict\w* alcoholic\w* sober"
        r" overweight obese fat"
        r" weigh\w* anorexi\w+ insomnia\w* pregnan\w+ miscarr\w+ \w*fertil\w+ crazy insane dying die[sd]? dead"
        r" heart_attack stroke hiv"
        r" \w+itis \w+emia \w+aemia migraines? epilep\w+ dementia smok\w+ infect\w+ fever blood trauma\w*"
        # sexuality
        r" gay lesbian \w*sex\w* queer straight trans transgender non-?binary lgbt\w* closet\w* coming_out virgin\w*"
        r" horny"
        # religion
        r" religio\w+ god\w* pray\w* church\w* mosque synagogue temple faith\w* christ(?:ian\w*)? catholic\w*"
        r" protestant muslim islam\w* jew(?:s|ish)?"
        r" hindu\w* buddh\w+ sikh\w* mormon atheis\w+ agnostic spiritual\w* devout pious bible quran torah ramadan"
        r" kosher halal worship\w* sin(?:s|ful)? heaven"
        # politics
        r" politic\w+ vot(?:e[sdr]?|ing) election\w* liberal\w* conservativ\w+ democrat\w* republican\w* labour"
        r" tor(?:y|ies) socialis\w+ communis\w+"
        r" fascis\w+ (?:left|right)-?wing leftist progressive activis\w+ feminis\w+ protest\w* patriot\w*"
        r" nationalis\w+ racis\w+ government"
    )
    + r"\b"
)
_UNFINISHED = pattern(
    r"\b"
    + either("a an the to of and or for with in on at that because as their his her very is be more them it him")
    + "$"
)
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "don't": "doesn't", "haven't": "hasn't"}


def is_sensitive(text: str) -> bool:
    """Whether it touches health, sexuality, religion or politics, at which Kith never guesses."""
    return bool(_SENSITIVE.search(text))


def as_head(fact: str) -> str | None:
    """ "I walk my dog" as "PersonX walks PersonX's dog". None for a fact whose subject is not its speaker."""
    text = fact.rstrip(".").replace("'m ", " am ").replace("'ve ", " have ").replace("'re ", " are ")
    found = re.match(rf"(?:I|We) ((?:(?!do ){ADVERB} )*)([\w']+)(.*)", text)
    if not found or " you" in text:
        return None
    verb = found[2]
    verb = _THIRD_PERSON.get(verb) or (
        inflect(verb, "VBZ") if "VB" in verb_forms(verb) and not is_past(verb) and verb not in ("can", "will") else verb
    )
    rest = re.sub(r"\b(?:I|me|myself|we|us)\b", "PersonX", re.sub(r"\b(?:my|our)\b", "PersonX's", found[3]))
    return f"PersonX {found[1]}{verb}{rest}"


def as_sentence(relation: str, tail: str) -> str | None:
    """A tail as a first-person sentence. None for "none", and for a tail that does not fit its relation."""
    tail = re.sub(r"(?i)\bperson ?x\b", "PersonX", tail.strip(" ."))
    tail = re.sub(r"(?i)^(?:(?:PersonX|person ?y|he|she|they|others|x|y) )?(?:to |(?:is )?seen as )?", "", tail)
    if not re.fullmatch(r"[\w' -]{2,}", tail) or tail.lower() in ("none", "nothing", "to") or "_" in tail:
        return None
    first, _, rest = tail.partition(" ")
    first = first.lower()
    if _UNFINISHED.search(tail):
        return None  # cut short
    if relation.endswith(("Attr", "React")):
        quality = tail.split()[-1]
        if (
            len(tail.split()) > 2
            or first in ("a", "an")
            or not ("ADJ" in classes(quality) or "VBN" in verb_forms(quality))
        ):
            return None
    elif not verb_forms(first) and first not in ("is", "are", "can", "will", "not"):
        return None
    elif relation.endswith("Effect"):
        present = {"is": "am" if relation == "xEffect" else "are"}.get(first)
        first = present or (inflect(first, "VB") if "VBZ" in verb_forms(first) else first)
    own = r"PersonX's|his|her|their" if relation.startswith("x") else "PersonX's"
    rest = re.sub(r"\b(?:him|her|them)sel(?:f|ves)\b", "myself", rest) if relation.startswith("x") else rest
    rest = re.sub(r"(?i)\bperson ?y\b", "someone", re.sub(rf"\b(?:{own})(?= )", "my", rest)).replace("PersonX", "me")
    return sentence(_TEMPLATES[relation].format(f"{first} {rest}"))
