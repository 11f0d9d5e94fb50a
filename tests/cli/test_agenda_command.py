import json
from datetime import timedelta


def test_it_prints_rows_or_json(cli, kith, clock):
    assert cli("agenda") == (0, "", "Nothing is on your agenda for those 7 days.\n")
    made = kith.planner.remind("stir", clock.time.replace(second=0) + timedelta(days=1), "FREQ=WEEKLY")
    assert cli("agenda")[1] == f"{made.id[:8]}\tWed 2026-03-11\t12:00\tstir\treminder\n"
    assert json.loads(cli("agenda", "--json", "--from", "2026-03-18", "--days", "1")[1]) == [
        {
            "id": made.id,
            "kind": "reminder",
            "text": "stir",
            "day": "2026-03-18",
            "at": "2026-03-18T12:00:00+00:00",
            "ends_at": None,
            "repeat": "FREQ=WEEKLY",
            "missed": False,
        }
    ]
    assert (cli("agenda", "--days", "0")[0], cli("agenda", "--from", "soon")[0]) == (1, 2)
