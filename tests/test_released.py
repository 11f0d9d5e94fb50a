"""A program that was written against any release keeps working."""

from pathlib import Path

import pytest

from tests.fixtures.surface import surface

RELEASES = sorted((Path(__file__).parent / "fixtures" / "released").glob("*.txt"))


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


def test_the_first_release_is_on_record():
    assert "df925c9" in [path.stem for path in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_nothing_that_was_released_is_gone_or_changed(release, today):
    assert sorted(set(release.read_text(encoding="utf-8").splitlines()) - today) == []
