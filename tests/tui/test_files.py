import pytest

from assistant.core.records import Turn
from assistant.tui.paths import dropped
from tests.transfer.conftest import save, vault

__all__ = ["save", "vault"]


async def test_a_path_is_completed_attached_and_kept_for_a_retry(use, chat, save, vault, monkeypatch):
    note = save("The van comes at noon.", "work/stand up.txt")
    monkeypatch.chdir(vault)
    chat.replies.extend(["It comes at noon.", "At noon, the van."])
    async with use() as user:
        await user.paste("When? @wo")
        await user.sees("work/")
        await user.press("tab")
        await user.sees("stand up.txt")
        await user.press("enter")
        await user.until(lambda: user.draft == 'When? @"work/stand up.txt" ')
        await user.press("enter")
        await user.sees("The model saw all of stand up.txt.", "(From stand up.txt)")
        await user.replied()
        note.unlink()
        await user.press("ctrl+r")
        await user.sees("At noon, the van.")
    assert all("The van comes at noon." in prompt[-1].content for prompt in chat.prompts)


async def test_attach_and_a_drop_make_mentions_and_a_bad_path_comes_back_unsent(use, home, chat, save):
    first, second = save("One.", "a.md"), save("Two.", "b c.md")
    async with use() as user:
        await user.enter(f"/attach {first}")
        await user.until(lambda: user.draft == f"@{first} ")
        await user.paste(f"'{second}'")
        await user.until(lambda: user.draft == f'@{first} @"{second}" ')
        second.unlink()
        await user.press("enter")
        await user.sees("Can't read")
        await user.until(lambda: str(second) in user.draft)
    assert (home.store.all(Turn), chat.prompts) == ([], [])


async def test_escape_turns_down_an_offer_so_that_a_handle_can_be_sent(use, chat, save, vault, monkeypatch):
    save("Private.", "journal.md")
    monkeypatch.chdir(vault)
    async with use() as user:
        await user.paste("Thank @jo")
        await user.sees("journal.md")
        await user.press("escape", "enter")
        await user.sees("Noted.")
    assert chat.prompts[-1][-1].content == "Thank @jo"


async def test_documents_are_added_synced_and_removed_on_their_screen(use, kith, save, vault):
    note = save("# Shed\n\nThe shed is blue.", "shed.md")
    async with use() as user:
        await user.enter("/documents")
        await user.sees("No documents yet")
        await user.press("a")
        await user.sees("A folder or a file.")
        await user.enter(str(vault))
        await user.sees("shed.md", "1 document")
        await user.press("down")
        await user.sees("The shed is blue.")
        note.write_text("# Shed\n\nThe shed is yellow now.")
        await user.press("s")
        await user.sees("The shed is yellow now.")
        await user.press("up", "d")
        await user.sees("Your files are left alone.")
        await user.press("y")
        await user.sees("No documents yet")
    assert (kith.documents(), kith.followed(), note.exists()) == ([], [], True)


@pytest.mark.parametrize("form", ["{path}", "'{path}' ", '"{path}"', "{escaped}", "{uri}"])
def test_a_drop_is_understood_however_the_terminal_sends_it(save, form):
    path = save("Text.", "my plan.md")
    text = form.format(path=path, escaped=str(path).replace(" ", "\\ "), uri=path.as_uri())
    assert dropped(text) == f'@"{path}" '


def test_a_missing_document_is_a_mention_and_other_text_is_not(tmp_path):
    assert dropped(str(tmp_path / "gone.pdf")) == f"@{tmp_path / 'gone.pdf'} "
    for text in ("plan.md", "/new", f"{tmp_path} holds my plan.md", "it's", "/api/users", "''"):
        assert dropped(text) == ""
