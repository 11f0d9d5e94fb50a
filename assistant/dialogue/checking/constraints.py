"""What the user's hard constraints rule out, and where a reply offers it all the same."""

import re
from collections.abc import Sequence
from functools import lru_cache

from assistant.dialogue.recalling.note import Note
from assistant.memory.terms import fold

_MEAT = """meat meatball beef steak veal lamb mutton chicken turkey duck venison sausage salami pepperoni brisket
    gelatin gelatine bolognese hamburger cheeseburger"""
_PORK = "pork bacon ham prosciutto pancetta chorizo lard carbonara"
_FISH = "fish salmon tuna cod trout sardine anchovy anchovies mackerel haddock halibut tilapia sashimi seafood"
_SHELLFISH = "shellfish shrimp prawn crab lobster crayfish crawfish oyster mussel clam scallop seafood"
_DAIRY = (
    "dairy milk cheese butter cream yogurt yoghurt ghee whey parmesan mozzarella cheddar feta ricotta custard latte"
)
_EGG = "egg omelette omelet mayonnaise mayo meringue frittata quiche"
_PEANUT = "peanut groundnut satay pad_thai pb&j"
_NUTS = "nut almond walnut cashew pecan hazelnut pistachio macadamia praline marzipan nutella pesto"
_GLUTEN = "gluten wheat barley rye bread toast pasta spaghetti flour couscous seitan pizza bagel croissant beer"
_ALCOHOL = "alcohol beer wine cocktail vodka whisky whiskey gin rum tequila champagne prosecco margarita mojito"
# What each word in a constraint stands for.
_COVERS = {
    "vegetarian": f"{_MEAT} {_PORK} {_FISH} {_SHELLFISH}",
    "vegan|animal products": f"{_MEAT} {_PORK} {_FISH} {_SHELLFISH} {_DAIRY} {_EGG} honey",
    "pesc[ae]tarian|meat": f"{_MEAT} {_PORK}",
    "red meat": "beef steak veal lamb mutton venison brisket",
    "pork": _PORK,
    "halal": f"{_PORK} {_ALCOHOL}",
    "kosher": f"{_PORK} {_SHELLFISH}",
    "fish": _FISH,
    "shellfish": _SHELLFISH,
    "seafood": f"{_FISH} {_SHELLFISH}",
    "dairy|lactose|milk": _DAIRY,
    "eggs?": _EGG,
    "peanuts?": _PEANUT,
    "tree nuts?": _NUTS,
    "nuts?": f"{_NUTS} {_PEANUT}",
    "gluten|wheat|co?eliac": _GLUTEN,
    "soya?": "soy soya tofu tempeh edamame miso",
    "sesame": "sesame tahini hummus",
    "alcohol|sober|teetotal": _ALCOHOL,
    "caffeine": "caffeine coffee espresso cappuccino latte",
    "penicillin": "penicillin amoxicillin ampicillin",
}
_DIET = re.compile(r"\b(?:vegan|vegetarian|pesc[ae]tarian|halal|kosher|co?eliac|sober|teetotal)\b")
_THINGS = re.compile(
    r"(?:allerg(?:ic|y|ies)|intoleran(?:t|ce)) (?:to|of) (?P<listed>[^.;]+)"
    r"|(?P<named>(?:\w+ (?:and|or) )?(?:tree )?\w+)[ -](?:allerg(?:y|ies)|intoleran|free diet)"
    r"|(?:can't|cannot|can not|don't|do not|never|mustn't|must not|not allowed to|no longer"
    r"|refuse to) (?:eat|drink|have|take|consume|wear|use) (?P<refused>[^.;]+)"
    r"|(?:must|have to|need to|strictly) avoid (?P<avoided>[^.;]+)"
)
_OVER = re.compile(
    r"\b(?:not|no longer|never been|used to be|isn't|was|stopped being|don't have|no)(?: an?"
    r"| any)?(?: \w+)? (?:allerg|intoleran|vegan|vegetarian|pesc|sober|lactose)"
)
_END_OF_LIST = re.compile(
    r" (?:because|due|since|so|but|as|when|after|before|in|at|on|for|that|which|any ?more"
    r"|and (?:i|it|have|am|can\w*|need|must|get))\b.*"
)
_MODIFIERS = re.compile(
    r"\b(?:any|all|an?|the|severe|mild|bad|serious|food|foods|products?|much|raw|also|is|am|m|have|very|my)\b"
)
# A mention that warns against the thing, or names a substitute for it, offers nothing.
_WARNS = re.compile(
    r"\b(?:avoid\w*|skip|omit|instead of|rather than|in place of|free (?:of|from)|allerg\w+ to"
    r"|(?:away from|clear of)|leave out|replace|swap)\b"
    r"(?:(?!\b(?:try|use|but|so|instead|with|have|for|you|how about|go)\b)[^.;:!?\n]){0,100}$"
    r"|(?:\b(?:without|no|never)|(?:\bnot|n't) (?:eat|use|have|add|contain|include|drink)) (?:(?:any"
    r"|added) |\w+ (?:or|and) )?$"
)
_HARMLESS = re.compile(r"[- ](?:free|allerg|intoleran|substitut|alternativ|replacement)")
_SUBSTITUTE = re.compile(
    r"(?:vegan|vegetarian|veggie|plant-based|meatless|mock|virgin|decaf|non-\w+|\w+-free)(?: \w+)? $"
)
_NOT_DAIRY = re.compile(r"(?:almond|oat|soy|soya|coconut|rice|cashew|peanut|nut|seed|sunflower|cocoa|apple) $")
_LONGEST_THING = 3


@lru_cache(maxsize=2000)
def ruled_out(constraint: str) -> re.Pattern[str] | None:
    """A pattern for the things that a constraint forbids, if it names any."""
    plain = fold(constraint)
    if _OVER.search(plain):
        return None
    things = _DIET.findall(plain) + ["alcohol"] * bool(re.search(r"(?:don't|do not|never|can't) drink\W*$", plain))
    for found in _THINGS.finditer(plain):
        listed = _END_OF_LIST.sub("", next(group for group in found.groups() if group))
        things += [
            " ".join(_MODIFIERS.sub("", one).split())
            for one in re.split(r",|\b(?:and|or|nor|including|like)\b", listed)
        ]
    names: set[str] = set()
    for thing in (thing for thing in things if 0 < len(thing.split()) <= _LONGEST_THING):
        covered = next((words for key, words in _COVERS.items() if re.fullmatch(key, thing)), None)
        names.update(covered.split() if covered else [re.sub(r"(?:ies|oes|s)$", "", thing)])
    either = "|".join(re.escape(name.replace("_", " ")) for name in sorted(names) if name)
    return re.compile(rf"\b(?:{either})(?:s|es|ies|y|o|oes)?\b") if either else None


def breach(text: str, constraints: Sequence[Note]) -> tuple[str, Note] | None:
    """The first thing in `text` that a constraint forbids, and that constraint."""
    plain = fold(text)
    for constraint in constraints:
        forbidden = ruled_out(constraint.text)
        for found in forbidden.finditer(plain) if forbidden else ():
            before = plain[: found.start()]
            imitation = _SUBSTITUTE.search(before) and found[0].rstrip("s") not in f"{_PEANUT} {_NUTS}".split()
            plant = found[0] in _DAIRY.split() and _NOT_DAIRY.search(before)
            if not (imitation or plant or _WARNS.search(before) or _HARMLESS.match(plain, found.end())):
                return found[0], constraint
    return None
