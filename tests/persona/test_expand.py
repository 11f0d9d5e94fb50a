import pytest

ALL_JOBS = ("index", "extract", "expand", "refine")


def guesses(kith):
    return {fact.relation: fact.text for fact in kith.facts() if fact.origin == "inferred"}


@pytest.fixture
def plausible(entail):
    """Have a fact with some word make the guesses with some others likely."""
    return lambda word, *guessed: entail(lambda p, h: word in p and any(one in h for one in guessed))


def test_only_guesses_that_are_plausible_specific_and_about_the_user_are_kept(kith, models, tell, plausible):
    plausible("walk", "feed", "injury", "join in", "thank", "walk")
    plausible("", "breathe")
    models.labels["facts"].append(("health", "injury"))
    models.nli().clashes.append(("walk", "lazy"))
    models.commonsense().tails = {
        "xAttr": ["lazy"],
        "xWant": ["none", "to feed his dog"],
        "xIntent": ["to walk the dog"],
        "xEffect": ["gets an injury"],
        "xNeed": ["to breathe"],
        "xReact": ["regal"],
        "oEffect": ["join in"],
        "oWant": ["to thank PersonX"],
    }
    tell("I walk my dog.", jobs=ALL_JOBS)
    assert models.commonsense().heads == ["PersonX walks PersonX's dog"]
    assert guesses(kith) == {"xWant": "I want to feed my dog.", "oWant": "Others want to thank me."}


def test_nothing_is_guessed_from_what_is_sensitive_passing_or_about_another(models, tell):
    models.labels["facts"] += [("health", "asthma"), ("belief", "vote"), ("event", "race")]
    told = ["I have asthma.", "I vote Green.", "I ran a race.", "I have a dog called Rex.", "I will paint the hall."]
    assert tell(*told, jobs=ALL_JOBS, days=0) == told
    assert models.commonsense().heads == []


def test_inferences_go_with_their_source_and_return_with_it(kith, models, tell, plausible):
    plausible("leeds", "settled")
    models.nli().clashes.append(("Leeds", "Porto"))
    models.commonsense().tails = {"xAttr": ["settled"]}
    tell("I live in Leeds.", jobs=ALL_JOBS)
    tell("I moved to Porto.")
    assert guesses(kith) == {}
    kith.undo()
    assert guesses(kith) == {"xAttr": "I am settled."}


def test_a_guess_gives_way_to_a_statement_even_an_older_one(kith, models, tell, plausible):
    plausible("quizzes", "outgoing")
    models.nli().clashes.append(("shy", "outgoing"))
    tell("I am shy.", jobs=ALL_JOBS)
    models.commonsense().tails = {"xAttr": ["outgoing"]}
    assert tell("I host quizzes.", jobs=ALL_JOBS) == ["I am shy.", "I host quizzes."]
    assert guesses(kith) == {}
    assert "I am outgoing." in [fact.text for fact in kith.facts(history=True)]


@pytest.mark.parametrize(
    ("skills", "guessed"), [(set(), {}), ({"guessing"}, {"xAttr": "I am creative.", "xEffect": "I get muddy."})]
)
def test_without_comet_only_a_calibrated_model_guesses_in_one_call(kith, models, tell, plausible, skills, guessed):
    del models.installed["commonsense"]
    plausible("pottery", "creative", "muddy")
    models.skills |= skills
    models.chat().completions.append("PersonX is seen as creative.\nAs a result, PersonX gets muddy.")
    tell("I make pottery.", jobs=ALL_JOBS)
    assert (guesses(kith), len(models.chat().side_prompts)) == (guessed, len(skills))
