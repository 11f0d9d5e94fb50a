"""Going from one memory screen to another."""

from assistant.tui.pages.conflicts import ConflictsPage
from assistant.tui.pages.digest import DigestPage
from assistant.tui.pages.facts import FactsPage
from assistant.tui.pages.jobs import JobsPage
from assistant.tui.pages.people import PeoplePage
from assistant.tui.pages.profile import ProfilePage
from assistant.tui.shell import Shell

_PAGES = {page.NAME: page for page in (FactsPage, ProfilePage, ConflictsPage, DigestPage, JobsPage, PeoplePage)}


def open_tab(app: Shell, name: str, query: str = "") -> None:
    page = _PAGES[name](query)
    if app.at_chat:
        app.push_screen(page)
    else:
        app.switch_screen(page)
