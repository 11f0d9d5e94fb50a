import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import ModelError
from assistant.inference.server.schema import KEY, answer_form

FACTS = 'root ::= "nothing" | fact ("\\n" fact){0,2}\nfact ::= [A-Z] ([^\\n?,] | [0-9] "," [0-9]){3,20} "."'
PAIR = 'root ::= "a:" tail "\\nb:" tail  # two lines\ntail ::= " " [a-z \'-]+'


def allows(grammar, text):
    """As a server would judge the answer that stands for `text`."""
    form = answer_form(grammar)
    rule, written = form.schema["properties"][KEY], form.write(text)
    assert form.read(written) == text
    if not form.listed:
        rule = {"minItems": 1, "maxItems": 1, "items": rule}
    lines = json.loads(written)[KEY] if form.listed else [json.loads(written)[KEY]]
    rules = rule.get("prefixItems") or [rule["items"]] * len(lines)
    return rule["minItems"] <= len(lines) <= rule.get("maxItems", 99) and all(
        re.fullmatch(one.get("pattern", ""), line) for one, line in zip(rules, lines, strict=True)
    )


@pytest.mark.parametrize(
    ("grammar", "good", "bad"),
    [
        (FACTS, ["nothing", "I ran.\nI owe 1,000."], ["I ran", "I ran, far.", "\n".join(["I ran."] * 4), ""]),
        (PAIR, ["a: it's\nb: so-so"], ["b: x\na: y", "a: x", "a: X\nb: y"]),
        ('root ::= "1+1 (é) | $5." | "say \\"hi\\"\\\\" | ""', ["1+1 (é) | $5.", 'say "hi"\\', ""], ["11 é "]),
        ('root ::= [\\x41-\\u0043\\]^"]{2} .?', ["A]", '^"é'], ["AD", "A", "AAAA"]),
        ('root ::= "(" root? ")"', ["()", "(())"], []),
    ],
)
def test_a_schema_allows_what_its_grammar_does(grammar, good, bad):
    assert [text for text in good + bad if allows(grammar, text)] == good


def written_both_ways(parts):
    """Pairs of a grammar and the regular expression that means the same."""
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda two: (f"{two[0][0]} {two[1][0]}", two[0][1] + two[1][1])),
        pairs.map(lambda two: (f"({two[0][0]} | {two[1][0]})", f"({two[0][1]}|{two[1][1]})")),
        st.tuples(parts, st.sampled_from(["?", "{2}", "{1,3}", "{0,2}"])).map(
            lambda two: (f"({two[0][0]}){two[1]}", f"({two[0][1]}){two[1]}")
        ),
    )


ATOMS = st.sampled_from([('"a"', "a"), ('"\\n"', "\n"), ('"b\\nc"', "b\nc"), ("[d\\n]", "[d\n]"), ('"."', r"\.")])


@given(st.recursive(ATOMS, written_both_ways, max_leaves=5), st.data())
def test_nothing_that_a_grammar_allows_is_lost(both, data):
    assert allows(f"root ::= {both[0]}", data.draw(st.from_regex(both[1], fullmatch=True)))


def test_an_answer_is_read_as_far_as_it_got():
    form = answer_form(FACTS)
    assert form.read('{"answer": ["I ran.", "I o') == "I ran.\nI o"
    assert [form.read(text) for text in ("I ran.", '{"other": 1}', '{"answer": [1]}', "[]", "")] == [None] * 5


@pytest.mark.parametrize(
    "grammar", ["root ::= (", 'other ::= "a"', "root ::= lost", '"a"', 'root ::= "a" )', "root ::= *"]
)
def test_a_broken_grammar_is_refused(grammar):
    with pytest.raises(ModelError, match="not valid GBNF"):
        answer_form(grammar)
