import threading

from assistant.inference.setup import SetupEvent


async def test_the_first_run_states_licences_and_lets_chat_begin_early(use, models, monkeypatch, tmp_path):
    monkeypatch.setenv("KITH_MODELS", str(tmp_path / "models"))
    absent, models.installed = models.installed, {}
    downloaded, finished = threading.Event(), threading.Event()

    def run_setup(plan):
        yield SetupEvent("notice", "chat", "The first source can't be had. Taking the next instead.")
        yield SetupEvent("progress", "chat", "Fetching", 50 << 20, 200 << 20)
        downloaded.wait(60)
        models.installed.update(chat=absent["chat"], embedder=absent["embedder"])
        yield SetupEvent("installed", "chat", "The chat model is here.")
        yield SetupEvent("chat_ready", "chat", "Kith can chat now.")
        yield SetupEvent("progress", "nli", "Fetching", 1, 4)
        finished.wait(60)
        yield SetupEvent("missing", "nli", "There is no NLI model.")

    monkeypatch.setattr("assistant.api.setup.run_setup", run_setup)
    async with use(size=(100, 50)) as user:
        await user.sees("Welcome to Kith.", "Apache-2.0", "CC BY-NC", "GB to download", "i import")
        await user.press("enter")
        await user.sees("50 of 200 MB", "The first source can't be had.")
        downloaded.set()
        await user.sees("Kith can chat now.")
        await user.press("enter")
        await user.say("Hello.")
        await user.sees("● Noted.", "installing the NLI model 25%")
        finished.set()
        await user.sees("There is no NLI model.")
        await user.no_longer_sees("installing")
