from dataclasses import replace

import pytest

from assistant import Assistant
from assistant.core.errors import InputError
from assistant.core.models import Labels
from assistant.core.tasks import TraitCues
from assistant.inference.classifier import examples
from assistant.persona.cues import CUES, cues_in


def in_mode(home, style):
    dialogue = home.settings.dialogue.model_copy(update={"style": style})
    return Assistant(replace(home, settings=home.settings.model_copy(update={"dialogue": dialogue})))


def estimate(kith, trait):
    kith.run_jobs(only=["traits"])
    return next(found for found in kith.traits.estimates() if found.trait == trait)


def test_cues_accumulate_with_their_evidence_and_go_with_their_turns(kith, talk):
    talk("I'm so worried about the boiler")
    assert estimate(kith, "neuroticism").level is None
    talk("I'm really nervous about it", "it could all go wrong")
    found = estimate(kith, "neuroticism")
    assert (found.level, found.confidence, found.evidence[0].quote) == ("high", 0.5, "it could all go wrong")
    assert kith._selector.style() == "Be calm and reassuring."
    kith.forget(matching="boiler")
    assert estimate(kith, "neuroticism").level is None


def test_quotations_and_code_are_no_cues(kith, home, talk):
    talk('She said "I am an introvert"', "> you are useless", "```\nshut up\n```")
    kith.run_jobs(only=["traits"])
    assert home.store.all(TraitCues) == []


def test_every_cue_has_examples():
    assert {label for label, _ in examples("cues")} == {cue.name for cue in CUES} | {"none"}


def test_a_doubtful_claim_counts_only_as_a_manner(models):
    labels = Labels(dict.fromkeys((cue.name for cue in CUES), 0.0) | {"none": 0.35, "calls themselves quiet": 0.65})
    models.classify = lambda table, texts: [labels] * len(texts)
    assert cues_in(models, "Perhaps. Who knows.") == ("prefers quiet",)


@pytest.mark.real
def test_the_real_embedder_reads_cues_in_other_words_and_of_the_writer_only(real_kith):
    def shown(text):
        return {(cue.trait, cue.level) for cue in CUES if cue.name in cues_in(real_kith._home.models, text)}

    assert shown("The ferry goes at six. I'm petrified that it will sink.") == {("neuroticism", "high")}
    assert shown("What a worthless, idiotic reply.") == {("agreeableness", "low")}
    assert shown("My uncle is an anxious man. How long do lentils take?") == set()


def test_the_three_modes(kith, home, talk):
    talk("I'm an introvert")
    kith.run_jobs(only=["traits"])
    kith.traits.set("openness", "low")
    styles = [in_mode(home, mode)._selector.style() for mode in ("neutral", "declared", "adaptive")]
    assert styles == ["", "Use plain, familiar words.", "Be brief and low-key. Use plain, familiar words."]


def test_a_trait_that_is_off_is_neither_used_nor_gathered(kith, home, talk):
    kith.traits.set("all", "off")
    talk("I'm an introvert")
    assert estimate(kith, "extraversion").evidence == ()
    assert home.store.all(TraitCues) == []
    with pytest.raises(InputError, match="no trait 'charm'"):
        kith.traits.set("charm", "high")


def test_hostility_is_met_with_politeness(kith, talk):
    talk("you are useless", "shut up", "stop wasting my time")
    assert estimate(kith, "agreeableness").level == "low"
    assert kith._selector.style() == "Get straight to the point, and stay polite."
