import pytest

from assistant import Heard, KithError, Notice
from assistant.core.records import Turn
from assistant.core.settings import Settings
from assistant.inference.loader import open_models
from assistant.persona.secrets import MASK, masked, masked_by_form
from tests.memory.decoding import files_holding

# Put together here, so that no scanner takes this file for a leak.
KEY = "-----BEGIN RSA PRIVATE " + "KEY-----\nMIIE\nowIB\n-----END RSA PRIVATE " + "KEY-----"


@pytest.mark.parametrize(
    "message", ["remember that my bank PIN is 48213", "My PIN is 48213 and I live in Ghent.", "48213 is my password"]
)
def test_a_secret_reaches_no_file_and_no_model_and_kith_says_so(kith, home, models, message):
    events = list(kith.chat(message))
    kith.run_jobs(only=["extract"])
    assert events[0] == Heard(events[0].id, message.replace("48213", MASK))
    assert isinstance(events[1], Notice) and "--keep-secret" in events[1].text
    assert files_holding(home.folder, "48213") == [] and "48213" not in str(vars(models.chat()))
    assert [fact.text for fact in kith.facts()] == ["I live in Ghent."] * ("Ghent" in message)


def test_an_ordinary_message_costs_no_call_of_the_chat_model_or_nli(models):
    assert masked(models, "I paid 450 for a Z900 in 2019.") == "I paid 450 for a Z900 in 2019."
    assert models.chat().side_prompts == models.nli().pairs == []


def test_an_answer_an_attachment_and_a_title_are_masked_too(kith, home, models):
    models.chat().replies.append("What is your password?")
    kith.ask("Hello", attachment=f"Deploy with this.\n{KEY}")
    kith.ask("hunter2")
    kith.conversations.rename(kith.conversations.current, "door code 77123")
    assert [word for word in ("MIIE", "hunter2", "77123") if files_holding(home.folder, word)] == []


def test_a_secret_is_kept_only_on_purpose(kith, home):
    with pytest.raises(KithError, match="--keep-secret"):
        kith.remember("The door code is 4471")
    assert home.store.all(Turn) == []
    kith.remember("The door code is 4471", keep_secret=True)
    assert "4821" in kith.ask("remember that my PIN is 4821", keep_secret=True)
    kith.run_jobs(only=["extract"])
    assert [fact.text for fact in kith.facts()] == ["The door code is 4471.", "My PIN is 4821."]


def test_incognito_masks_nothing(kith, models):
    kith.new_conversation(incognito=True)
    kith.ask("Is the password Tr4!lmixer any good?")
    assert "Tr4!lmixer" in str(models.chat().prompts)


def test_both_ends_of_a_long_paste_are_read(models):
    filler = "1234, " * 50_000
    assert masked(models, f"PIN 4471\n{filler}\nPIN 9920") == f"PIN {MASK}\n{filler}\nPIN {MASK}"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"a {KEY} b", "a # b"),
        ("card 4111 1111 1111 1111.", "card #."),
        ("parcel 4111 1111 1111 1112", None),
        ("pay GB82 WEST 1234 5698 7654 32 now", "pay # now"),
        ("pay GB83 WEST 1234 5698 7654 32 now", None),
        ("postgres://app:s3cr3t@db/x", "postgres://app:#@db/x"),
        ("DB_PASSWORD='tulip'", "DB_PASSWORD='#'"),
        ("DB_PASSWORD=$OTHER", None),
        ("I use k7Qm2Zx9Lp4Vt8Rw3Hs6Yd1B", "I use #"),
        ("ConvertUtf8ToUtf16StringNow at 9f2c1e07aa31b4d6c8e09f2c1e07aa31b4d6c8e0", None),
    ],
)
def test_forms_that_are_secrets_wherever_they_stand(text, left):
    assert masked_by_form(text) == (left.replace("#", MASK) if left else text)


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("remember that my bank PIN is 4821", "4821"),
        ("I use Xk9!mango to sign in", "Xk9!mango"),
        ("I get in with Tr4!lmixer", "Tr4!lmixer"),
        ("The combination is 12-40-7", "12-40-7"),
        ("swordfish is my password", "swordfish"),
        ("My favourite flavour combination is lime and chilli", None),
        ("I write code for a bank", None),
        ("I moved to flat 402 in 2019", None),
        ("The boiler warranty number is BX-2231.", None),
    ],
)
def test_the_real_models_tell_a_secret_by_the_words_around_it(text, secret):
    assert masked(open_models(Settings()), text) == (text.replace(secret, MASK) if secret else text)
