"""Make screenshot.svg by holding a short chat with the real app and the installed models, in a scratch home.

KITH_PRESET=medium python docs/screenshot.py
"""

import asyncio
import re
import tempfile
from pathlib import Path

from assistant import Assistant
from assistant.tui.app import KithApp

EARLIER = "I live in Leeds. My dog is called Biscuit."
SAID = (
    "big news, ive moved to porto!",
    "remind me to ring the vet tomorrow at 9",
    "actually move the vet one to 11",
    "where do i live",
)
# Guesses take most of the time, and none shows in the chat.
JOBS = ("index", "extract", "refine", "profile")


async def photograph(kith: Assistant) -> str:
    app = KithApp(lambda: kith)
    async with app.run_test(size=(92, 36)) as pilot:
        await app.opened()
        await pilot.pause(1)
        app.chat.transcript.reset([])
        for message in SAID:
            app.chat.prompt.write(message)
            await pilot.press("enter")
            while app.chat.talk.busy or app.chat.talk.waiting:
                await asyncio.sleep(0.2)
            await asyncio.to_thread(kith.run_jobs, JOBS)
            await app.chat.watcher.look()
        await pilot.pause(1)
        return app.export_screenshot(title="kith", simplify=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Assistant.open(home, settings={"jobs.idle_seconds": 3600}) as kith:
        kith.remember(EARLIER)
        kith.run_jobs(JOBS)
        # As if those had been learned, and seen, on an earlier day.
        kith._home.store.mark("tui-last-seen", kith.now().isoformat())
        svg = asyncio.run(photograph(kith))
    # The picture must fetch no font when it is viewed.
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, DejaVu Sans Mono, monospace")
    Path(__file__).with_suffix(".svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
