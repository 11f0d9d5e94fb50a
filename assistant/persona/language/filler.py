"""First-person clauses that are not facts: talk about the talk, wishes, hedges, and whatever can't stand alone."""

import re
from itertools import pairwise

from assistant.persona.language.dates import FUTURE, INTENDS
from assistant.persona.language.own_words import QUOTED
from assistant.persona.language.words import ADVERB, AUXILIARY, classes, content, either, pattern, tokens, verb_forms

# Longer than this is a story, not a fact. The turn itself can still be recalled.
MOST_WORDS = 45
# "I like it" says nothing; "I am always on time for work" does, with words just as general.
_SAYS_SOMETHING_WORDS = 6

_I = (
    rf"(?:^|^[^,]{{1,30}}, )(?:I|we)(?:'m|'re|'ve| am| are| was| were| have| had)?(?:"
    rf" (?:{ADVERB}|been|so|very|quite|pretty|a bit|not|don't|didn't|can't|can|did|haven't))*"
)
_OPINING = (
    r"guess thinking thought mean meant agree disagree bet suppose reckon assume imagine doubt suspect expect(?!ing)"
    r" think(?!_.*(?:best|worst|amazing|awesome|delicious|disgusting|gross)\W*$) believe(?!_in) feel_like take_it"
    r" spelled_(?:that|it) recommend suggest advise promise swear care(?!_(?:for|about)) mind"
)
_FOLLOWING = (
    r"(?<!can't_)see(?!_(?:a|an|my|dr)\b) (?<!can't_)hear heard understand understood get_(?:it|that|what|why|how)"
    r" know(?!_(?:how_to|some|a_(?:lot|few|bit|little)|people|(?-i:[A-Z]\w))) forgot forget"
    r" remember(?!_(?:when|\w+ing)) recall(?!_when) sure unsure unclear curious confused stuck lost(?!_\w)"
    r" getting_(?:a_bit_)?(?:worried|confused)"
)
_SPEAKING = r"said say(?!_no|_yes) tell asked asking mentioned kidding joking meaning_to_(?:ask|say|tell|mention)"
_COURTESIES = (
    r"sorry apologi[sz]e appreciate glad grateful thankful afraid(?!_of)"
    r" (?:thrilled|happy|delighted|pleased)_(?:to|that|I)"
    r" (?:doing_(?:\w+_)?)?(?:good|fine|ok|okay|well|great|alright)(?!_(?:at|with)) ready all_set here wait"
    r" work_together"
    r" (?:done|free|decided(?:_yet)?|had_an?_(?:chance|blast))(?=\W*$) back(?!_(?:to|on|at|in|from))"
    r" look(?:ing)?_forward(?!_to_(?:my|our))"
    r" (?:like|love)_(?:the_(?:idea|sound|way|suggestion|tip|reminder|advice|plan)|how|what)"
    r" (?:excited|eager|keen)_to_(?:try|see|start|get|hear|learn|check|explore|put)"
)
_WISHING = (
    r"wish hope hoping (?<!don't_)(?:(?<!only_)want|want(?:s|ed|ing))"
    r" want_to_(?:know|hear|talk|see|bother|use|change|lose|say|ask|check)"
    r" dream(?:ing)?_(?:of|about) (?<!only_)consider(?:ing|ed)? tempted leaning debating"
)
_REQUESTING = (
    r"wonder(?:ing|ed)? look_into trying_to_(?:decide|figure|understand|find|think|remember|get_(?:a_sense|some|this))"
    r" need(?:ed)?(?!.*\b(?:every|daily|glasses|wheelchair|when(?:ever)?_I|to_myself|to_avoid"
    r"|to_(?:sleep|focus|function|concentrate))\b)"
    r" (?:have_)?(?:no|an?y?|another|one|some|a_few|two)_(?:\w+_)?(?:question|idea|clue|request|favou?r|thought)s?"
    r" (?:looking|searching|open)_(?:for|to)\b.*\b(?:idea|advice|tip|help|suggestion|recommendation|way|information"
    r"|something|inspiration|option|resource|some)s?"
    r" (?:particularly_)?interested_in_(?:exploring|trying|(?:learning|hearing|knowing)_(?:more|about|how|what))"
)
_ABOUT_THE_TALK = pattern(
    rf"{_I} {either(' '.join((_OPINING, _FOLLOWING, _SPEAKING, _COURTESIES, _WISHING, _REQUESTING)))}\b"
)
_UNREAL = pattern(
    # A modal verb: "I might", "my sister would".
    rf"^(?:I|we|my \w+(?: \w+)?)(?: {ADVERB})*(?:'d(?! (?:rather|prefer|been|never|always|just))"
    r"| (?:would(?! (?:rather|prefer))|wouldn't|might|may|could|should|must|ought))\b"
    # An offer or a proposal.
    r"|^we can\b|^I can(?: \w+ly)? (?:help|do that|try)\b"
    # A hedge or a condition.
    r"|\b(?:maybe|perhaps|some ?day|one day|hopefully|in case|supposed to|in another life)\b|^I (?:almost|nearly)\b"
    r"|^(?:if|unless)\b|(?:\b(?:would|will|could|going to)|'ll|'d)\b.*\b(?:if|unless)\b"
    r"|\bif\b.*(?:\b(?:would|will|could|were)|'ll|'d)\b"
    r"|^my (?:\w+ )?(?:dream|wish|hope|fantasy|question|point|guess|bad|apologies|pleasure|mistake|god|thoughts?)\b"
    # What someone believes, or was told, of the speaker.
    r"|\b(?:thinks?|thought|assum\w+|believes?|jok\w+|claims?|reckons?|imagines?|pretend\w*|wish\w*|lied?|hopes?"
    r"|insists?)(?: that)? (?:I|we)\b|\b(?:I|we) (?:told|tell) \w+(?: \w+)? (?:that )?I\b|^I(?:'m| am) your\b"
)
_INTENTION = pattern(
    rf"^(?:I|we)(?:'ll(?! never| only)| will(?! not| never| only)|(?:'m|'re| am| are)(?: {ADVERB})* going to"
    rf" (?:try|check|give|look|go with|start with|need|have to|use))\b"
)
_THE_MACHINE = pattern(
    r"\b(?:error|exception|traceback|stack trace|bug|typo|this (?:code|function|script|file|query))s?\b"
    r"|^I(?: have|'ve got) (?:an?|two|some) (?:\w+ )?(?:list of|array|string|data ?frame|function|dict\w*|column"
    r"|variable|script|query|csv|json|file|spreadsheet)s?\b"
    r"|^my (?:\w+ )?(?:code|script|function|program|query|build|tests?|output|regex|loop|variable|array|answer)\b"
    r"|\b(?:as an ai|language model|(?:an|digital) ai\b|ai assistant|(?:don't|not) have (?:\w+ )?information|access"
    r" to|my (?:training|knowledge|previous|last) (?:data|cutoff|response|answer|message))"
)
_LISTENER = pattern(r"\b(?:you|your|yours|u|ur)\b(?<! (?-i:You))")
_POINTER = pattern(
    r"\b(?:(?<!when )(?<!if )it(?! when\b)(?! (?:hard|difficult|easy|easier|impossible|tough|\w+ing) (?:to|when)\b)"
    r"|them|him|he"
    r"|she|they(?! \w+ed (?:my|me)\b)|there(?! (?:is|are|was))"
    r"|her(?= (?:a|the|to|in|at|on|for|and|so|very)\b|\W*$)|"
    r"(?:this|these|those)(?! (?:days|morning|afternoon|evening|week|weekend|month|year|summer|winter|spring|autumn"
    r"|fall|past|last|coming|\w+day))|"
    r"that(?= (?:one|a|to|in|at|on|for|and|too|back|out|up|way|before|already|part|idea|kind|sort)\b|\W*$)|"
    r"(?:both|either|some|one|ones|the same|the (?:first|second|third|last|other|latter|former)(?: one|"
    r" option)?)(?=\W*$))\b"
)
_EMPTY_WORDS = content(
    "like love enjoy hate try go do make good great fun nice time way today day sure right see look check use work"
    " think thanks sense few ton start finish choice final option"
)


def is_filler(statement: str) -> bool:
    if not is_context(statement) or len(statement.split()) > MOST_WORDS:
        return True
    if re.search(rf"\b{AUXILIARY}(?:n't| not)?\W*$", statement) and len(statement.split()) < 5:
        return True  # "My brother is."
    vacuous = content(statement) <= _EMPTY_WORDS and len(statement.split()) < _SAYS_SOMETHING_WORDS
    return (vacuous and not re.fullmatch(r"I (?:don't )?work\W*", statement)) or dangles(statement)


def is_context(clause: str) -> bool:
    """Whether it asserts something of the world, even if it could not stand alone."""
    if QUOTED in clause or (_INTENTION.match(clause) and not FUTURE.search(clause)):
        return False
    if _ABOUT_THE_TALK.search(clause) and not INTENDS.match(clause):
        return False
    return not any(regex.search(clause) for regex in (_UNREAL, _THE_MACHINE, _LISTENER))


def is_unreal(clause: str) -> bool:
    return bool(_UNREAL.search(clause))


def dangles(statement: str) -> bool:
    """Whether it points at something, with "it" or "those", before it has named anything that could be meant."""
    pointer = _POINTER.search(statement)
    if not pointer:
        return False
    if pointer[0].lower() in ("these", "those"):
        return True
    words = tokens(statement[: pointer.start()])
    return not any(_names_something(word, before) for before, word in pairwise(["", *words]))


def _names_something(word: str, before: str) -> bool:
    if not content(word) - _EMPTY_WORDS:
        return False
    if before in ("my", "our", "the", "a", "an"):
        return True
    if word in ("allergic", "intolerant"):
        return False
    if before in ("m", "am", "re", "are", "so", "very", "pretty", "of"):
        return not verb_forms(word) & {"VBG", "VBN"} and "NOUN" in (classes(word) or ["NOUN"])
    # A word that can be a verb is taken for one straight after a subject, an auxiliary or "to".
    expects_verb = re.fullmatch(rf"i|we|ve|t|to|been|about|and|not|{AUXILIARY}|{ADVERB}", before)
    return not (verb_forms(word) and expects_verb) and classes(word).keys() != {"ADV"}
