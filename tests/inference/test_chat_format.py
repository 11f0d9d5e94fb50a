import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import ModelError
from assistant.core.models import Message
from assistant.inference.llama.chat_format import BREAK, ChatFormat

SPECIALS = ["<|go|>", "<|end|>", "<think>", "<<|end|>>"]
PLAIN = "{% for m in messages %}<|go|>{{ m.role }}:{{ m.content }}<|end|>{% endfor %}"
STRICT = (
    "{% for m in messages %}{% if (m.role == 'user') != (loop.index0 % 2 == 0) or m.role == 'system' %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}[{{ m.role }}:{{ m.content }}]{% endfor %}"
)


@given(st.lists(st.sampled_from([*SPECIALS, "<", "|", "end|>", "<|", BREAK, "a"])).map("".join))
def test_no_control_token_survives_in_a_message_and_no_text_is_lost(text):
    runs = ChatFormat(PLAIN, SPECIALS).escape(text).split(BREAK)
    assert not any(special in run for run in runs for special in SPECIALS)
    assert "".join(runs) == text.replace(BREAK, "")


def test_a_template_without_a_system_role_gets_it_in_the_first_message():
    talk = [Message("system", "Be kind."), Message("user", "Hi"), Message("assistant", "Hello")]
    assert ChatFormat(STRICT, []).render(talk) == "[user:Be kind.\n\nHi][assistant:Hello]"


def test_thinking_is_switched_off_or_closed():
    asked = PLAIN + "{% if enable_thinking is defined and enable_thinking is false %}quick{% endif %}"
    assert ChatFormat(asked, SPECIALS).render([Message("user", "Hi")]).endswith("quick")
    assert ChatFormat(PLAIN + "<think>", SPECIALS).render([Message("user", "Hi")]).endswith("</think>\n\n")


@pytest.mark.parametrize("template", ["{% for %}", "{{ raise_exception('never') }}", "{{ messages.pop() }}"])
def test_a_bad_template_is_explained(template):
    with pytest.raises(ModelError, match="template"):
        ChatFormat(template, []).render([Message("user", "Hi")])
