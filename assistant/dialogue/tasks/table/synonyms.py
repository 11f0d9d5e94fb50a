"""Everyday words for the things that schemas name."""

from assistant.language.terms import stems

_GROUPS = [
    stems(group)
    for group in (
        "seat people person guest adult passenger traveller traveler",
        "day night",
        "price cost expensive charge fare pricey priced pricing",
        "phone telephone contact call",
        "address located where street situated",
        "rating rated review score",
        "wifi wi internet wireless",
        "outdoor outside patio terrace",
        "vegetarian veggie vegan veg",
        "category cuisine kind type genre",
        "restaurant eatery diner eat food meal dine dining dinner lunch breakfast brunch hungry starving"
        " peckish bite serves",
        "hotel accommodation lodging motel hostel inn room stay sleep",
    )
]
_VALUES = {
    "cheap": r"inexpensive|affordabl\w+|budget|economical|low.(?:cost|price\w*)|cheap\w+",
    "moderate": r"moderately|average(?:ly)?(?:.price\w*| cost)|reasonabl\w+|mid.(?:range|price\w*)|intermediate|not "
    r"(?:\w+ )?(?:costly|expensive)",
    "pricey": r"expensive|costly|upscale|fancy",
}


def widened(found: set[str]) -> set[str]:
    """The stems, with those of their synonyms."""
    return found.union(*(group for group in _GROUPS if group & found))


def other_words_for(value: str) -> str | None:
    """A pattern for other ways of saying a categorical value."""
    return _VALUES.get(value.lower())
