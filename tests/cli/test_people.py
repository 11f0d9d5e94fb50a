import json

from tests.tui.life import meet


def listed(cli):
    people = json.loads(cli("people", "--json")[1])
    return [(one["name"], one["other_names"], one["relation"], one["fact_count"]) for one in people]


def test_people_are_listed_and_shown(cli, home):
    assert cli("people")[1] == "" and listed(cli) == []
    meet(home)
    assert listed(cli) == [("Ola", ["Aleksandra"], "sister", 3), ("Tom", [], "", 1), ("", [], "boss", 1)]
    first = cli("people")[1].splitlines()[0].split("\t")
    assert first[1:] == ["Ola", "Aleksandra", "sister", "3"]
    shown = cli("people", "show", "my sister")[1]
    assert shown.startswith(f"{first[0]}: Ola, your sister, also called Aleksandra\n")
    assert "Ola is a nurse in Bergen." in shown and "Ola is a student nurse. [superseded]" in shown
    ola = json.loads(cli("people", "show", first[0], "--json")[1])
    assert [fact["person"] for fact in ola["facts"]] == [ola["id"]] * 4


def test_people_are_merged_and_split(cli, home):
    meet(home)
    assert "Tom, your boss" in cli("people", "merge", "Tom", "boss")[1]
    assert "Split off" in cli("people", "split", "Ola", "Aleksandra")[1]
    assert sorted(listed(cli)) == [("Aleksandra", [], "", 1), ("Ola", [], "sister", 2), ("Tom", [], "boss", 2)]


def test_what_cannot_be_done_is_refused_with_the_reason(cli, home):
    meet(home)
    for arguments, reason in [
        (["show", "Zed"], "nobody"),
        (["merge", "Ola", "sister"], "same person"),
        (["split", "Tom", "Tom"], "not all"),
    ]:
        code, out, err = cli("people", *arguments)
        assert (code, out) == (1, "") and reason in err
    assert cli("people", "split", "Ola")[0] == 2
