from dataclasses import replace
from datetime import date

import pytest

from assistant import Assistant, KithError
from assistant.core.settings import Settings

DENTIST = "UID:d\nDTSTART:20260312T140000Z\nDTEND:20260312T143000Z\nSUMMARY:Dentist\\, Dr Ösel\nLOCATION:Mill Lane"
CHOIR = (
    "UID:c\nDTSTART;TZID=America/New_York:20260302T140000\nDURATION:PT1H\nSUMMARY:Choir\n"
    "RRULE:FREQ=WEEKLY;UNTIL=20260407T000000Z\nEXDATE;TZID=America/New_York:20260316T140000"
)
MOVED = "UID:c\nRECURRENCE-ID:20260323T180000Z\nDTSTART:20260324T090000Z\nSUMMARY:Choir"
FAIR = "UID:f\nDTSTART;VALUE=DATE:20260314\nDTEND;VALUE=DATE:20260316\nSUMMARY:Book fair"
OUTLOOK = """BEGIN:VTIMEZONE\nTZID:Customized Time Zone
BEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0000\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010101T010000\nTZOFFSETFROM:+0000\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT\nEND:VTIMEZONE\n"""


@pytest.fixture
def kith(home):
    with Assistant(replace(home, settings=Settings(dialogue={"time_zone": "Europe/London"}))) as opened:
        yield opened


@pytest.fixture
def calendar(tmp_path):
    def write(*events, head="X-WR-CALNAME:Home\n", encoding="utf-8"):
        body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
        text = f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n"
        (tmp_path / "home.ics").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return tmp_path / "home.ics"

    return write


def shown(kith, days=60):
    return [f"{e.at or e.day:%m-%d %H:%M} {e.text}" for e in kith.agenda(days=days)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_zones_repeats_exceptions_and_whole_days(kith, calendar, encoding):
    assert kith.import_file(calendar(DENTIST, CHOIR, MOVED, FAIR, encoding=encoding)).added == {"event": 4}
    assert shown(kith) == [
        "03-12 14:00 Dentist, Dr Ösel (Mill Lane)",
        "03-14 00:00 Book fair",
        "03-15 00:00 Book fair",
        "03-24 09:00 Choir",
        "03-30 19:00 Choir",
        "04-06 19:00 Choir",
    ]


def test_a_zone_of_outlooks_own_keeps_its_time_through_the_clock_change(kith, calendar):
    event = "UID:o\nDTSTART;TZID=Customized Time Zone:20260324T100000\nRRULE:FREQ=WEEKLY;COUNT=2\nSUMMARY:Review"
    kith.import_file(calendar(event, head=OUTLOOK))
    assert shown(kith) == ["03-24 10:00 Review", "03-31 10:00 Review"]


def test_a_later_export_updates_and_removes_but_an_invitation_only_adds(kith, calendar):
    kith.import_file(calendar(DENTIST, FAIR))
    assert kith.import_file(calendar(DENTIST, FAIR)).already_there == {"event": 2}
    later = calendar(DENTIST.replace("0312", "0313"))
    planned, before = kith.import_file(later, dry_run=True), shown(kith)
    assert (planned.updated, planned.removed, len(before)) == ({"event": 1}, {"event": 1}, 3)
    kith.import_file(later)
    kith.import_file(calendar(MOVED, head="METHOD:REQUEST\n"))
    assert [line[:5] for line in shown(kith)] == ["03-13", "03-24"]
    kith.import_file(calendar(MOVED, head="METHOD:CANCEL\n"))
    assert [line[:5] for line in shown(kith)] == ["03-13"]


@pytest.mark.parametrize("fault", ["DTSTART:soon", "", "DTSTART:20260320T100000Z\nRRULE:FREQ=OFTEN"])
def test_a_bad_event_is_named_and_removes_nothing(kith, calendar, fault):
    kith.import_file(calendar(FAIR))
    (skipped,) = kith.import_file(calendar(DENTIST, f"UID:f\nSUMMARY:Book fair\n{fault}".strip())).skipped
    assert skipped.fault and "Book fair" in skipped.examples[0]
    assert len(shown(kith)) == 3


def test_a_file_cut_short_is_an_error(kith, calendar):
    path = calendar(DENTIST, FAIR)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(KithError, match="Export the calendar again"):
        kith.import_file(path)


def test_events_travel_in_the_memory_file_and_stay_forgotten(kith, calendar, tmp_path, models, clock):
    kith.import_file(calendar(DENTIST, CHOIR))
    kith.forget(matching="Ösel")
    assert not kith.import_file(calendar(DENTIST, CHOIR)).added
    kith.export_file(tmp_path / "all.kith")
    with Assistant.open(tmp_path / "other", _models=models, _now=clock) as other:
        other.import_file(tmp_path / "all.kith")
        assert [e.text for e in other.agenda(date(2026, 3, 11), 14)] == ["Choir"]


def test_spaces_at_the_ends_of_lines_count_only_in_a_fold(kith, calendar):
    path = calendar(FAIR.replace("Book fair", "Book \n fair"))
    path.write_bytes(path.read_bytes().replace(b"Book \r", b"Book\r").replace(b"\r\n", b" \r\n"))
    kith.import_file(path)
    assert {entry.text for entry in kith.agenda()} == {"Book fair"}
