"""Putting words into the first person: dropped subjects, notes about "the user", and "you" in a question."""

import re

from assistant.persona.language.words import (
    ADVERB,
    AUXILIARY,
    BEING,
    MEN,
    NAME,
    NUMBER,
    WOMEN,
    classes,
    content,
    either,
    has_verb,
    inflect,
    is_past,
    pattern,
    tokens,
    verb_forms,
)

_LEAD = rf"(?:(?:{ADVERB}|no longer|yesterday|today|these days|nowadays) )*"
_HABIT = either("eat drink smoke drive own have like work live speak play watch use do")
# These verbs open a statement far more often than a command.
_OF_ONESELF = pattern(
    rf"^{_LEAD}(?:love|hate|adore|prefer|dislike|own|am|can't (?:stand|bear|eat|have|drive|swim|cook|drink|get enough|live without|stomach|digest)|haven't \w+|ain't|used to|live (?:in|on|with|alone|near|by)"
    rf"|work (?:at|as|in|for|from|nights|remotely|part|full)|have (?:{NUMBER}|an? {BEING}|been|never|had)|teach (?!me|us)|study at|drive an?"
    rf"|speak {NAME}|play (?:the|bass|guitar|piano)|don't (?:eat|drink|smoke|drive|own|have|like|live|work)|no longer {_HABIT})\b"
)
_A_STATE = pattern(
    rf"^{_LEAD}(?:allergic to|(?:not )?a (?:big |huge )?fan of|(?:big|huge) (?:\w+ )?fan|based in|originally from|vegan|vegetarian|pregnant"
    rf"|lactose intolerant|(?:left|right)-handed|\d+ years old|\d+ (?:weeks|months) pregnant|{NUMBER} \w+ (?:sober|clean|smoke-free)"
    r"|(?:up|down) to \W?\d+|(?:terrified|scared|afraid) of|(?:married|engaged|divorced|retired|single|unemployed)(?= (?:to|with|for|now|since|again)\b|$)|back to \w+ing(?= \w)|obsessed with)\b"
)
_OWNED = pattern(
    rf"^(?:the )?(?:favou?rite|name|birthday|(?:new|current) \w+|job|work(?= (?:is|has|was))|{WOMEN}|{MEN}|partner|boss|kids|landlord|dog|cat|puppy|kitten)\b"
)
_IMPERSONAL = either(
    "worked sounded looked seemed helped happened failed crashed noted understood agreed fixed solved based given said expected"
)
_HERE = pattern(r"^(?:an? )?((?:[\w-]+ ){0,3}[\w-]+) here$")
_NOT_A_ROLE = pattern(
    r"\b(?:same|not|over|right|in|out|nothing|it|is|are|all|new|hot|cold|late|raining|help|look|start|click|stop|good|fine|problem|issue|question)\b"
)
_ROLE = pattern(
    r"^(?:speaking )?(?:as|being) (an? (?!(?:result|matter|rule|side|follow|start|first step|bonus|treat|reminder|test|joke|gift|child|kid|teen\w*|list|table|example|alternative|aside|ai)\b)"
    r"[^,]+?|someone (?:who|with) [^,]+?)(?:,|$| (?=I\b|what\b|how\b|which\b|should\b|can\b))"
)
_BEING_SO = pattern(r"^being (?!honest|frank|serious|fair|realistic|able)(.+)")
_PRAISE = pattern(
    r"^((?!option|step|number|answer|everything|life|today)[\w-]+(?: [\w-]+)?) (?:is|are) (?:so |really |just )?(?:the (?:best|worst)|amazing|awesome|delicious|disgusting|gross)$"
)
_SELF_PORTRAIT = pattern(
    r"(?:(?:single|new|first-time|stay-at-home|retired|full-time|part-time|working|total|complete|absolute|lifelong|longtime|recovering|former|\w+[- ]year)"
    r" (?:\w+ )?(?:mum|mom|dad|parent|student|beginner|newbie|nurse|vegan|\w{3,}(?:er|ist|ian)))(?: of \w+| with [\w ]+)?|(?:mum|mom|dad|mother|father|parent) (?:of|to) [\w -]+"
)
_HEADLINE = pattern(r"^(new [^:,]+?)(?::|,| -) (?=\S)(?!I\b)")
_CALL_ME = pattern(
    r"^(?:you can |just |everyone |people |friends )?calls? me (?!(?:back|later|at|on|when|if|tomorrow|a|an|crazy|old|maybe)\b)(\S+(?: (?-i:[A-Z])\w+)?)"
)


def with_subject(clause: str) -> str | None:
    """The clause as a statement about its speaker, if it is one that left out "I" or "my"."""
    if found := _CALL_ME.match(clause):
        return f"I like to be called {found[1].strip(',')}"
    if found := _ROLE.match(clause):
        return f"I'm {found[1]}"
    if _SELF_PORTRAIT.fullmatch(clause) and not re.search(r"(?i)\b(?:my|the|your|hi|hey|dear|thanks)\b", clause):
        return f"I'm {_with_article(_lowered(clause))}"
    if found := re.match(r"(?i)no more (\w+ing\b.*?)(?: for (?:me|us))?$", clause):
        return f"I'm no longer {found[1]}"
    if (found := _BEING_SO.match(clause)) and not has_verb(clause):
        return f"I'm {found[1]}"
    if (
        (found := _HERE.match(clause))
        and not _NOT_A_ROLE.search(found[1])
        and not re.search(r"(?i)\b(?:live|work|moved|been|I|we)\b|'s\b", clause)
    ):
        return f"I'm {_with_article(_lowered(found[1]))}"
    if (found := _HEADLINE.match(clause)) and not has_verb(clause):
        return f"My {_lowered(found[1])} is {clause[found.end() :]}"
    if _A_STATE.match(clause) and not re.search(r"\b(?:recipes?|options?|ideas?|food|is|are)\b", clause):
        return f"I'm {'a ' * bool(re.match(r'(?i)big|huge|fan', clause))}{_lowered(clause)}"
    if _OF_ONESELF.match(clause):
        return f"I {_lowered(clause)}"
    if (found := _PRAISE.match(clause)) and content(found[1].split()[0]):
        return f"I think {_lowered(clause)}"
    if re.match(
        r"(?i)(?:just|usually|mostly|normally|also) (?!like |do |let |make |keep |give |tell |use |say |want |need )\w+ (?:my|to|at)\b",
        clause,
    ) and "VB" in verb_forms(clause.split()[1]):
        return f"I {_lowered(clause)}"
    if _OWNED.match(clause) and has_verb(clause):
        return "My " + _lowered(re.sub(r"(?i)^the ", "", clause))
    found = re.match(rf"({_LEAD})([a-z]+) (?!(?:by|of)\b)\S", clause, re.IGNORECASE)
    if not found or re.fullmatch(_IMPERSONAL, verb := found[2].lower()):
        return None
    rest = clause[found.end(2) :]
    if not classes(verb) and verb.endswith("ed"):
        return f"I {_lowered(clause)}"
    if verb == "got" and re.match(rf" (?:an?|{NUMBER}) (?:\S+ ){{0,4}}{BEING}\b", rest):
        return f"I've {_lowered(clause)}"
    if verb in ("been", "gone", "taken", "given", "grown"):
        return f"I've {_lowered(clause)}"
    if verb == "born":
        return f"I was {_lowered(clause)}"
    # In "Running is fun" and "Baked beans are cheap", the first word belongs to the subject.
    if (
        re.match(r"(?: [\w'-]+){0,3} (?:is|are|was|were|has|can|would|will|makes?|helps?)\b", rest)
        and " I " not in rest
    ):
        return None
    if is_past(verb):
        passive = re.match(r"(?:diagnosed|promoted|laid off|raised|accepted into)\b", verb + rest)
        return f"I {'was ' * bool(passive)}{_lowered(clause)}"
    ongoing = "VBG" in verb_forms(verb) and verb != "being" and "ADJ" not in classes(verb)
    return f"I'm {_lowered(clause)}" if ongoing and not _has_predicate(rest) else None


def _has_predicate(rest: str) -> bool:
    """Whether a verb follows, so that an opening "-ing" is a subject: "Choosing a tree requires care"."""
    words = tokens(re.split(r"\b(?:I|we|that|which|who|when|because)\b", rest)[0])
    only_verbs = [word for word in words if classes(word).keys() == {"VERB"}]
    return any(re.fullmatch(AUXILIARY, word) for word in words) or any(
        verb_forms(word) & {"VBZ", "VBD"} for word in only_verbs
    )


def from_note(note: str) -> str:
    """A line of another assistant's memory ("User lives in Leeds", "Has a dog", "Job: nurse") in the first person."""
    if found := re.fullmatch(r"([A-Za-z][a-z ]{1,24}): +(.+)", note):
        if not has_verb(found[2]) or "," in found[2]:
            return f"My {found[1].lower()} {'are' if re.search(r'[^su]s$', found[1]) else 'is'} {found[2]}"
        note = found[2]
    first = re.match(rf"(?:{ADVERB} )*([A-Za-z]+)", note, re.IGNORECASE)
    if (
        first
        and ("VBZ" in verb_forms(first[1]) or first[1].lower() in ("was", "doesn"))
        and not re.match(r"\w+ (?:are|is)\b", note)
    ):
        note = f"User {_lowered(note)}"
    user = r"\b(?:the )?(?:user|human)" + ("" if re.search(r"(?i)\b(?:I|my|me)\b", note) else "|^(?:s?he|they)")
    if not re.search(rf"(?i)(?:{user})\b", note):
        return note
    # With someone else in the sentence, a later "he" or "she" may be that other person.
    subject = user if re.search(rf"(?i)\b{BEING}\b", note) else rf"{user}|\bs?he|\bthey"
    note = re.sub(rf"(?i)(?:{user})'s|\b(?:his|their|her(?= \w))\b", "my", note)
    note = re.sub(rf"(?i)(?:{subject}) ((?:{ADVERB} )*)([\w']+)", lambda m: f"I {m[1]}{_agreeing(m[2])}", note)
    if note.startswith("I "):
        note = re.sub(r"\b(and|but) (is|has|\w+s)(?= \w)", lambda m: f"{m[1]} {_coordinated(m[2])}", note)
    return re.sub(rf"(?i)(?:{user})\b", "me", note)


def turned_round(question: str) -> str:
    """Words addressed to the speaker, as the speaker would say them."""
    swaps = {
        "your": "my",
        "yours": "mine",
        "yourself": "myself",
        "you're": "I'm",
        "you've": "I've",
        "you": "me",
        "any": "",
    }
    question = re.sub(r"(?i)\b(when|where|that|if|while|before|after) you\b(?!')( were| are)?", _as_subject, question)
    return " ".join(
        re.sub(r"(?i)\b(?:you(?:'re|'ve|rself|rs|r)?|any)\b", lambda m: swaps[m[0].lower()], question).split()
    )


def _as_subject(found: re.Match[str]) -> str:
    return f"{found[1]} I" + {" were": " was", " are": " am"}.get(found[2], "")


def _agreeing(verb: str) -> str:
    irregular = {"is": "am", "are": "am", "were": "was", "isn't": "am not", "doesn't": "don't", "hasn't": "haven't"}
    return irregular.get(verb.lower()) or (inflect(verb, "VB") if "VBZ" in verb_forms(verb) else verb)


def _coordinated(word: str) -> str:
    common = re.fullmatch(
        either("is has works lives likes loves enjoys prefers uses wants owns plays speaks hates dislikes"), word
    )
    return _agreeing(word) if common else word


def _lowered(text: str) -> str:
    """Without the capital that only opened the sentence."""
    first = text.split()[0]
    return text if first.isupper() and len(first) > 1 else text[0].lower() + text[1:]


def _with_article(role: str) -> str:
    known = classes(role.split(" of ")[0].split()[-1])
    return role if "ADJ" in known and "NOUN" not in known else f"{'an' if role[0] in 'aeiou' else 'a'} {role}"
