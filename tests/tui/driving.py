"""Using the app as a person does: by keys, and by what the screen shows."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

from assistant.tui.app import KithApp

PATIENCE_SECONDS = 60


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def draft(self):
        return self.app.chat.prompt.text

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert self.app.is_running and time.monotonic() < deadline, f"Gave up waiting at:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen)

    async def press(self, *keys):
        # `Pilot.press` waits for the whole process to go idle after each key, which takes long on a busy machine.
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
            await self.pilot.pause(0.01)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause(0.01)

    async def enter(self, text):
        await self.paste(text)
        await self.press("enter")

    async def say(self, text):
        await self.enter(text)
        await self.replied()

    async def replied(self):
        await self.until(lambda: not self.app.chat.talk.busy and not self.app.chat.talk.waiting)

    async def click(self, text):
        await self.sees(text)
        row = max(index for index, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[row].rindex(text), row))


@asynccontextmanager
async def using(open_assistant, *, size=(80, 24), theme="", wait=True):
    app = KithApp(open_assistant, theme)
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            if wait:
                await app.opened()
                await user.no_longer_sees("starting…")
            yield user
    finally:
        app.close_backend()
