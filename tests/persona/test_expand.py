ALL_JOBS = ("index", "extract", "expand", "refine")


def guesses(kith):
    return {fact.relation: fact.text for fact in kith.facts() if fact.origin == "inferred"}


def test_inferences_are_filtered_and_put_in_the_first_person(kith, models, tell):
    models.nli().clashes.append(("walk", "lazy"))
    models.commonsense().tails = {
        "xAttr": ["lazy"],
        "xWant": ["none", "to feed his dog"],
        "xIntent": ["to walk the dog"],
        "xEffect": ["gets an injury"],
        "xNeed": ["to go to church"],
    }
    tell("I walk my dog.", jobs=ALL_JOBS)
    assert models.commonsense().heads == ["PersonX walks PersonX's dog"]
    assert guesses(kith) == {"xWant": "I want to feed my dog."}


def test_nothing_is_guessed_from_a_sensitive_fact(kith, models, tell):
    assert tell("I have asthma.", "I vote Green.", jobs=ALL_JOBS) == ["I have asthma.", "I vote Green."]
    assert models.commonsense().heads == []


def test_inferences_go_with_their_source_and_return_with_it(kith, models, tell):
    models.nli().clashes.append(("Leeds", "Porto"))
    models.commonsense().tails = {"xAttr": ["settled"]}
    tell("I live in Leeds.", jobs=ALL_JOBS)
    tell("I moved to Porto.")
    assert guesses(kith) == {}
    kith.undo()
    assert guesses(kith) == {"xAttr": "I am settled."}


def test_a_guess_gives_way_to_a_statement_even_an_older_one(kith, models, tell):
    models.nli().clashes.append(("shy", "outgoing"))
    tell("I am shy.", jobs=ALL_JOBS)
    models.commonsense().tails = {"xAttr": ["outgoing"]}
    assert tell("I host quizzes.", jobs=ALL_JOBS) == ["I am shy.", "I host quizzes."]
    assert guesses(kith) == {}
    assert "I am outgoing." in [fact.text for fact in kith.facts(history=True)]


def test_without_comet_the_chat_model_expands(kith, models, tell):
    del models.installed["commonsense"]
    models.chat().completions += [" creative", " gets muddy"]
    tell("I make pottery.", jobs=ALL_JOBS)
    assert guesses(kith) == {"xAttr": "I am creative.", "xEffect": "I get muddy."}
