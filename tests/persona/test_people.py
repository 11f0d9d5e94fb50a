import pytest

from assistant.core.errors import InputError
from tests.memory.decoding import files_holding


def known(kith):
    return sorted((person.name, person.relation, len(person.facts)) for person in kith.people())


def test_a_name_and_a_relation_lead_to_one_person(kith, models, tell, answers):
    models.skills.add("describing")
    models.labels["messages"].append(("news", "Ola"))
    answers["Ola plays chess."] = "What does Ola play? | lasting | Ola"
    tell("My sister is a nurse.", "My sister Ola rows.", "Ola plays chess.", "I have a dog called Biscuit.", "I ski.")
    assert known(kith) == [("Biscuit", "dog", 1), ("Ola", "sister", 3)]
    ola = kith.people()[0]
    assert kith.person("ola") == kith.person("My sister") == kith.person(ola.id[:6]) == ola


def test_things_and_invented_names_are_not_people(kith, models, tell, answers):
    models.skills.add("describing")
    answers["I finished Wolf Hall."] = "What did I read? | event | Wolf Hall"
    answers["I keep bees."] = "What do I keep? | lasting | Bruno, my nephew"
    assert len(tell("I finished Wolf Hall.", "I keep bees.", "My kettle is loud.")) == 3
    assert kith.people() == []


def test_two_sisters_and_two_sams_are_kept_apart(kith):
    kith.remember("My sister Ola rows. My sister Ana skis. My brother Sam sings. My boss Sam shouts.")
    assert known(kith) == [("Ana", "sister", 1), ("Ola", "sister", 1), ("Sam", "boss", 1), ("Sam", "brother", 1)]
    for who in ("sister", "Sam"):
        with pytest.raises(InputError, match="2 people"):
            kith.person(who)


def test_two_people_are_merged_and_split_for_good(kith, tell):
    kith.remember("My sister Aleksandra rows.")
    kith.remember("My sister Ola skis.")
    merged = kith.merge_people("Aleksandra", "Ola")
    assert (merged.name, merged.other_names) == ("Aleksandra", ("Ola",))
    tell("My sister Ola sings.")
    assert known(kith) == [("Aleksandra", "sister", 3)]
    assert kith.split_person("sister", ["ola"]).name == "Ola"
    kith.reread()
    tell()
    assert known(kith) == [("Aleksandra", "sister", 1), ("Ola", "sister", 2)]


def test_a_person_is_split_by_a_facts_id(kith):
    _, skis = kith.remember("My sister Ola rows. My sister skis.")
    assert [fact.id for fact in kith.split_person("Ola", [skis.id[:8]]).facts] == [skis.id]
    assert known(kith) == [("", "sister", 1), ("Ola", "sister", 1)]


def test_a_wrong_request_is_explained_and_changes_nobody(kith):
    kith.remember("My sister Ola rows. My sister Ola skis.")
    for request, message in (
        (lambda: kith.person("Zed"), "nobody as 'Zed'"),
        (lambda: kith.person(" "), "nobody"),
        (lambda: kith.merge_people("Ola", "Zed"), "nobody"),
        (lambda: kith.merge_people("Ola", "sister"), "same person"),
        (lambda: kith.split_person("Ola", ["Zed"]), "no name, relation or fact"),
        (lambda: kith.split_person("Ola", ["Ola"]), "not all"),
        (lambda: kith.split_person("Ola", []), "not all"),
    ):
        with pytest.raises(InputError, match=message):
            request()
    assert known(kith) == [("Ola", "sister", 2)]


def test_a_person_is_forgotten_with_their_facts(kith, home, models, tell, answers):
    models.skills.add("describing")
    answers["My sister Zoltana rows."] = "What does Zoltana do? | lasting | Zoltana, my sister"
    tell("My sister Zoltana rows.", "My sister is a nurse.", "My brother Tom skis.", jobs=None)
    assert kith.person("Zoltana").facts[0].question
    kith.forget(matching="Zoltana")
    assert known(kith) == [("Tom", "brother", 1)]
    assert files_holding(home.folder, "zoltana") == []


def test_an_edit_stays_with_its_person_and_keeps_no_forgotten_name(kith, home, models, tell, answers):
    models.skills.add("describing")
    answers["My sister Zoltana rows."] = "What does Zoltana do? | lasting | Zoltana, my sister"
    tell("My sister Zoltana rows.")
    edited = kith.beliefs.edit(kith.facts()[0].id, "My sister rows.")
    assert edited.person == kith.person("Zoltana").id
    kith.forget(matching="Zoltana")
    assert files_holding(home.folder, "zoltana") == []


def test_a_retracted_fact_names_nobody(kith):
    (rows,) = kith.remember("My sister Ola rows.")
    kith.beliefs.retract(rows.id)
    assert kith.people() == []
