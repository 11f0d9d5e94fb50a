import shutil

import pytest

from assistant.core.errors import StoreError
from assistant.core.paths import bundled
from assistant.core.records import Fact
from assistant.memory.migrate import applied, migrate
from tests.memory.building import fact, open_home


@pytest.fixture
def later(tmp_path):
    """The migrations of a later version."""
    return shutil.copytree(bundled("migrations"), tmp_path / "migrations")


def test_a_migration_that_fails_leaves_a_backup_from_before_it_and_runs_again(home, later, tmp_path):
    home.store.write([fact("f", "I row.")])
    database, known = home.store.database, applied(home.store.database)
    (later / "m9000_bad.py").write_text("def upgrade(table):\n    table('records').delete('true')\n    raise KeyError")
    for _ in range(2):
        with pytest.raises(KeyError):
            migrate(database, later)
    assert applied(database) == known and home.store.all(Fact) == []
    shutil.copytree(database.backups / "before-m9000_bad", tmp_path / "restored" / "store")
    assert open_home(tmp_path / "restored").store.get(Fact, "f").text == "I row."


def test_a_store_from_a_newer_version_is_refused_untouched(home, later):
    (later / "m9000_new.py").write_text("def upgrade(table):\n    pass")
    migrate(home.store.database, later)
    before = sorted(home.folder.rglob("*"))
    with pytest.raises(StoreError, match=r"newer Kith \(m9000_new\)"):
        open_home(home.folder)
    assert sorted(home.folder.rglob("*")) == before


def test_a_new_store_needs_no_backup_and_a_missing_table_is_not_taken_for_one(home):
    assert not home.store.database.backups.exists()
    shutil.rmtree(home.folder / "store" / "records.lance")
    with pytest.raises(StoreError, match="are missing"):
        open_home(home.folder)
