"""First-person clauses that are not facts: talk about the talk, wishes, hedges, and whatever can't stand alone."""

import re

from assistant.persona.language.dates import FUTURE
from assistant.persona.language.own_words import QUOTED
from assistant.persona.language.words import ADVERB, AUXILIARY, content, either, pattern, tokens, verb_forms

# Longer than this is a story, not a fact. The turn itself can still be recalled.
MOST_WORDS = 45

_I = rf"(?:^|^[^,]{{1,30}}, )(?:I|we)(?:'m|'re|'ve| am| are| was| were| have| had)?(?: (?:{ADVERB}|been|so|very|quite|pretty|a bit|not|don't|didn't|can't|can|did|haven't))*"
_ABOUT_THE_TALK = pattern(
    _I
    + " "
    + either(
        r"see(?!_(?:a|an|my)\b) guess think(?!_\w+(?:_\w+)?_(?:is|are)_(?:\w+_)?(?:best|worst|amazing|awesome|delicious|disgusting|gross)\W*$) thinking thought mean meant agree disagree hope hoping wonder wondering wondered"
        r" bet suppose reckon assume imagine doubt understand understood appreciate apologi[sz]e wish expect(?!ing) suspect"
        r" know(?!_(?:how_to|some|a_(?:lot|few|bit|little)|people|(?-i:[A-Z]\w))) hear heard said say asked asking mentioned"
        r" forgot forget remember(?!_(?:when|\w+ing)) recall(?!_when) believe(?!_in) feel_like take_it get_(?:it|that|what|why|how)"
        r" sorry glad sure curious confused lost(?!_\w) stuck kidding joking ready done(?=\W*$) here back(?!_(?:to|on|at|in|from)) all_set"
        r" (?:doing_)?(?:good|fine|ok|okay|well|great|alright)(?!_(?:at|with)) happy_to grateful thankful afraid(?!_of)"
        r" consider(?:ing|ed)? tempted leaning debating dream(?:ing)?_(?:of|about) want(?:s|ed|ing)? need(?:ed)?(?!.*\b(?:every|daily|glasses|wheelchair|when(?:ever)?_I|to_(?:sleep|focus|function|concentrate))\b)"
        r" (?:have_)?(?:no|an?y?|another|one|some|a_few|two)_(?:\w+_)?(?:questions?|ideas?|clue|requests?|favou?r|thoughts?|feeling|doubt)"
        r" (?:like|love)_(?:the_(?:idea|sound|way|suggestion|tip|reminder|advice|plan)|how|what) promise swear recommend suggest advise care(?!_(?:for|about)) mind wait"
        r" meaning_to_(?:ask|say|tell|mention) had_(?:a|the)_chance(?=\W*$) (?:thrilled|happy|delighted|pleased)_(?:to|that|I) (?:can_)?work_together looking_forward(?!_to_(?:my|our)) tell look_(?:into|forward) free(?=\W*$) unclear unsure (?:excited|eager|keen)_to_(?:try|see|start|get|hear|learn|check|explore|put)"
        r" (?:particularly_)?interested_in_(?:exploring|trying) getting_(?:a_bit_)?(?:worried|confused)"
        r" (?:looking|searching|open)_(?:for|to)\b.*\b(?:ideas?|advice|tips?|help|suggestions?|recommendations?|ways?|information|something|inspiration|options?|resources|some)"
        r" trying_to_(?:decide|figure|understand|find|think|remember|get_(?:a_sense|an_idea|some|this))"
        r" interested_in_(?:learning|hearing|knowing|finding_out)_(?:more|about|how|what)"
    )
    + r"\b"
)
_UNREAL = pattern(
    rf"^(?:I|we|my \w+(?: \w+)?)(?: {ADVERB})*(?:'d(?! (?:rather|prefer|been|never|always|just))| (?:would(?! (?:rather|prefer))|wouldn't|might|may|could|should|must|ought))\b"
    r"|\b(?:maybe|perhaps|some ?day|one day|hopefully|in case|supposed to|in another life)\b"
    r"|^(?:if|unless)\b|(?:\b(?:would|will|could|going to)|'ll|'d)\b.*\b(?:if|unless)\b|\bif\b.*(?:\b(?:would|will|could|were)|'ll|'d)\b"
    r"|^my (?:\w+ )?(?:dream|wish|hope|fantasy|question|point|guess|bad|apologies|pleasure|mistake|goodness|god|thoughts?)\b(?! job is what)"
    r"|\b(?:thinks?|thought|assum\w+|believes?|jok\w+|claims?|reckons?|imagines?|pretend\w*|wish\w*|lied?|hopes?|insists?)(?: that)? (?:I|we)\b"
    r"|\b(?:told|tell|telling) \w+(?: \w+)? (?:that )?I\b|^I(?:'m| am) your\b|^I (?:almost|nearly)\b"
)
_INTENTION = pattern(
    rf"^(?:I|we)(?:'ll| will| won't|(?:'m|'re| am| are)(?: {ADVERB})* going to (?:try|check|give|look|go with|start with|need|have to|use))\b"
)
_THE_MACHINE = pattern(
    r"\b(?:error|exception|traceback|stack trace|bug|typo|this (?:code|function|script|file|query))s?\b"
    r"|^my (?:\w+ )?(?:code|script|function|program|query|build|tests?|output|regex|loop|variable|array|answer)\b"
    r"|\b(?:as an ai|language model|(?:an|digital) ai\b|ai assistant|(?:don't|not) have (?:\w+ )?information|access to|my (?:training|knowledge|previous|last) (?:data|cutoff|response|answer|message))"
)
_LISTENER = pattern(r"\b(?:you|your|yours|u|ur)\b")
_POINTER = pattern(
    r"\b(?:it|them|him|he|she|they|there(?! (?:is|are|was))|her(?= (?:a|the|to|in|at|on|for|and|so|very)\b|\W*$)|"
    r"(?:this|these|those)(?! (?:days|morning|afternoon|evening|week|weekend|month|year|summer|winter|spring|autumn|fall|past|last|coming|\w+day))|"
    r"that(?= (?:one|a|to|in|at|on|for|and|too|out|up|way|before|already|part|idea|kind|sort)\b|\W*$)|"
    r"(?:both|either|some|one|ones|the same|the (?:first|second|third|last|other|latter|former)(?: one| option)?)(?=\W*$))\b"
)
_EMPTY_WORDS = content(
    "like love enjoy hate try go do make good great fun nice time way today day sure right see look check use work think thanks sense few start finish choice final option"
)


def is_filler(statement: str) -> bool:
    if not is_context(statement) or len(statement.split()) > MOST_WORDS:
        return True
    if re.search(rf"\b{AUXILIARY}(?:n't| not)?\W*$", statement) and len(statement.split()) < 5:
        return True  # "My brother is."
    return (not content(statement) - _EMPTY_WORDS and not re.fullmatch(r"I (?:don't )?work\W*", statement)) or dangles(
        statement
    )


def is_context(clause: str) -> bool:
    """Whether it asserts something of the world, even if it could not stand alone."""
    if QUOTED in clause or (_INTENTION.match(clause) and not FUTURE.search(clause)):
        return False
    return not any(regex.search(clause) for regex in (_ABOUT_THE_TALK, _UNREAL, _THE_MACHINE, _LISTENER))


def is_unreal(clause: str) -> bool:
    return bool(_UNREAL.search(clause))


def _first_verb(statement: str) -> str:
    return next(
        (word for word in tokens(statement) if verb_forms(word) and (content(word) or word in ("have", "got", "am"))),
        "",
    )


def dangles(statement: str) -> bool:
    """Whether it points at something, with "it" or "those", before it has named anything that could be meant."""
    pointer = _POINTER.search(statement)
    if not pointer:
        return False
    if pointer[0].lower() in ("these", "those"):
        return True
    named = [word for word in tokens(statement[: pointer.start()]) if content(word) - _EMPTY_WORDS]
    if named and re.match(r"(?:I|we)\b", statement, re.IGNORECASE) and named[0] == _first_verb(statement):
        named = named[1:]
    return not named
