"""Separating what the speaker says in their own voice from what they paste, quote or act out."""

import re

from assistant.persona.language.words import either, pattern

QUOTED = "\ufffc"
"""Stands where a quotation was. A clause that holds one is no fact."""

# Past this, a message is mostly a paste: only what introduces or follows it is read.
_PASTE_WORDS = 350
_AROUND_PASTE_WORDS = 80

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)|\"\"\".*?\"\"\"", re.DOTALL)
_FOREIGN_LINE = re.compile(
    r"^(?:\s*(?:>|#|//|/\*|--\s|\$ |Traceback\b|\w*(?:Error|Exception)\b|\[?\d\d:\d\d|\[?\d{4}-\d\d-\d\d)"
    r"|(?: {4}|\t)\s*\S"
    r"|.*(?:[{};]\s*$|\w\s?=\s?[\"'\[(]|\w\([\"'])).*$",
    re.MULTILINE,
)
_QUOTATION = re.compile(r"\"[^\"]+\"|«[^»]+»|`[^`\n]+`|(?<![\w'])'(?:[^'\n]|(?<=\w)'(?=\w))+'(?!\w)")
_FIRST_PERSON = pattern(r"\b(?:i|im|my|me|we|our)\b")

_HANDLE = either(
    r"translat\w+ proof-?read re-?write re-?word rephrase paraphrase summari[sz]e edit fix correct polish improve"
    r" shorten"
    " check review critique analy[sz]e explain continue complete finish repeat reply respond answer format convert make"
    " turn type read rate grade tidy clean punctuate"
)
_TEXT = either(
    "e-?mail message text letter note post review paragraph sentence essay bio draft story poem lyrics? line quote"
    " tweet"
    " riddle joke comment article transcript passage excerpt chapter dialogue script profile ad listing caption"
    " example following"
    " this these below speech dm"
)
_REPORTED = either("wrote writes said says sent texted posted replied reads goes messaged emailed asked told")
_ITS_OBJECT = (
    r"(?=:| (?:this|these|that|the|my|an?|it|in|into|to|from|for|up|following|below|please|grammar|spelling)\b)"
)
_AS_REQUEST = r"(?:^|(?<=[.!?,] )|(?<=please )|(?<=pls )|(?<=you )|(?<=me )|(?<=and )|(?<=to )|(?<=now ))"
# Where someone else's text begins: after "Proofread this:" or "she wrote:", or at a letter's heading.
_HANDED_OVER = pattern(
    rf"(?m)(?:{_AS_REQUEST}{_HANDLE}{_ITS_OBJECT}[^.!?:\n]{{0,80}}|\b{_TEXT}s?\b[^.!:\n]{{0,60}}"
    rf"|\b{_REPORTED}\b[^.!?:\n]{{0,30}})"
    r":(?!\d|//)"
    rf"|\b{_HANDLE}\b[^.!?\n]{{0,30}}\b(?:this|the following|below)\b[^.!?\n]{{0,50}}[.?]?[ \t]*\n"
    r"|(?<=\S\n\n)(?:hi|hello|hey|greetings|good (?:morning|afternoon))\b"
    r"|^(?:dear\b[^\n,]{0,40},|(?:hi|hello|hey) (?!kith|there|again)\w+,[ \t]*\n|(?:from|to|subject):|-{3,})"
)
_ABOUT_ME = pattern(
    r"\b(?:remember|about me|about myself|note (?:this|that)|get this|know this|this (?:week|morning|year|month))\b"
)

_OPENING = r"(?:^|(?<=[.!?\n,:]))\s*(?:(?:ok(?:ay)?|now|so|please|just|can you|could you|can we|i want you to)\W+)*"
_GAME = pattern(
    rf"{_OPENING}(?:pretend\b|role-?\s?play\b|let'?s (?:pretend|role-?\s?play|play|act|(?:do (?:some )?)?improv\w*|do"
    rf" (?:a|some) role))"
    r"|\b(?:stay|remain) in character\b|\byou(?:'ll| will)? (?:be|play) (?:the|a|an|my)\b.{0,80}\bi(?:'ll| will)?"
    r" (?:be|play|am)\b"
    r"|\bi(?:'m| am|'ll be) (?:the|a|an|your)\b[^.!?]{0,60}\band you(?:'re| are|'ll be) (?:the|a|an|my)\b"
    r"|\b(?:you're|you are|act as) (?:the|an?|my)\b(?=.*\b(?:scene|adventure|quest|story|character|narrat\w+)\b)"
    r"|\b(?:you're|you are|act as) (?:the|a|an|my)\b.{0,80}\bi(?:'m| am|'ll be| will be) (?:your|the)\b"
)
_SUPPOSITION = pattern(
    rf"{_OPENING}(?:imagine|suppose|supposing|assume|assuming|(?:let'?s )?say(?= (?:that )?(?:i|my|we)\b)"
    rf"|hypothetically|what if"
    r"|for the sake of|(?:in|for) (?:this|our) (?:\w+ )?(?:game|scene|exercise|role-?play)|in (?:my|this|the|our)"
    r" (?:\w+ )?(?:story|novel|game|campaign|dream|screenplay|scenario|fanfic)"
    r"|my (?:\S+ )?(?:character|protagonist|narrator))\b"
    r"|\b(?:from the (?:perspective|point of view|pov) of|in the voice of|in the first person|i dream(?:t|ed))\b"
)
_GAME_OVER = pattern(
    r"\b(?:(?:stop|end|enough|quit|done)\b.{0,20}\b(?:pretend|role-?\s?play|game|act)\w*|out of character|ooc|in"
    r" real life|irl|for real)\b"
)
_IN_REAL_LIFE = pattern(r"\b(?:in real life|irl|in reality|out of character)\b[,:]? ")
_JOKE = pattern(r"\bwh(?:at|o) am I\?|\b(?:just kidding|only joking|just joking|jk)\b|(?<!\S)/s\b")
_WRITING = pattern(rf"\b(?:write|draft|compose|{_HANDLE})\b.{{0,60}}\b(?:{_TEXT}|into|for me)s?\b")


def in_role_play(earlier: list[str]) -> bool:
    """Whether the speaker's earlier messages in a conversation leave a game of pretend running."""
    playing = False
    for text in earlier:
        playing = not _GAME_OVER.search(text) and (playing or bool(_GAME.search(_straight(text))))
    return playing


def asks_for_writing(text: str) -> bool:
    """Whether the reply to this message is likely to be written in someone else's voice."""
    return bool(_WRITING.search(text[:500]))


def own_words(text: str) -> str:
    """The part of a message in which "I" means the speaker."""
    text = _FOREIGN_LINE.sub("", _FENCED.sub("\n", _straight(text)))
    if _JOKE.search(text):
        return ""
    text = _QUOTATION.sub(_without_speech, text)
    cuts = [found.start() for regex in (_GAME, _SUPPOSITION) if (found := regex.search(text))]
    cuts += [found.start() for found in _HANDED_OVER.finditer(text) if not _ABOUT_ME.search(found[0])][:1]
    if cuts:
        kept, resumed = text[: min(cuts)], _IN_REAL_LIFE.search(text, min(cuts))
        text = kept + QUOTED * kept.rstrip(" ")[-1:].isalnum() + ("\n" + text[resumed.end() :] if resumed else "")
    if len(text.split()) > _PASTE_WORDS:
        paragraphs = text.strip().split("\n\n")
        text = "\n".join(p for p in (paragraphs[0], paragraphs[-1]) if len(p.split()) <= _AROUND_PASTE_WORDS)
    return text


def _straight(text: str) -> str:
    return text.translate(str.maketrans("‘’“”„\r", '\'\'"""\n'))


def _without_speech(quotation: re.Match[str]) -> str:
    """A title may stay, even one with "I" in it; speech may not."""
    words = quotation[0][1:-1].split()
    is_title = all(word[0].isupper() or len(word) < 4 for word in words) and len(words) < 8
    spoken = (_FIRST_PERSON.search(quotation[0]) and not is_title) or len(words) >= 8
    return QUOTED + "." * (quotation[0][-2] in ".!?") if spoken else quotation[0]
