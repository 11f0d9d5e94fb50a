import json
import re

import pytest

from assistant.core.models import CUT_OFF


def run_into_the_limit(models):
    streams = iter([["Once upon", CUT_OFF], [" a time,", CUT_OFF], [" the end."]])
    models.chat().stream = lambda *_: iter(next(streams))


def test_a_reply_that_was_cut_off_says_so_and_is_continued(cli, models):
    run_into_the_limit(models)
    code, out, err = cli("ask", "Write a tale.")
    assert (code, out) == (0, "Once upon\n")
    assert "cut off" in err and "kith ask --continue" in err
    second = json.loads(cli("ask", "--continue", "--json")[1])
    assert (second["text"].strip(), second["cut_off"]) == ("a time,", True)
    code, out, err = cli("ask", "--continue")
    assert (code, out.strip(), err) == (0, "the end.", "")
    code, out, err = cli("ask", "--continue")
    assert (code, out) == (1, "") and "nothing to continue" in err


def test_a_whole_reply_is_not_cut_off(cli):
    assert json.loads(cli("ask", "--json", "Hello.")[1])["cut_off"] is False


def test_incognito_offers_no_way_to_continue(cli, models):
    run_into_the_limit(models)
    err = cli("ask", "--incognito", "Write a tale.")[2]
    assert "cut off" in err and "--continue" not in err


@pytest.mark.parametrize("extra", ["more", "--new", "--incognito"])
def test_continuing_takes_nothing_else(cli, extra):
    assert cli("ask", "--continue", extra)[0] == 2


def test_a_correction_is_told_with_the_command_that_undoes_it(cli, models):
    models.nli().clashes.append(("Leeds", "Porto"))
    models.labels["requests"].append(("correction", "moved"))
    cli("remember", "I live in Leeds")
    _, out, err = cli("ask", "I moved to Porto.")
    assert "Changed" not in out
    assert err.count("◆ Changed: I live in Leeds. → I moved to Porto.") == 1
    assert "Current again: I live in Leeds." in cli("undo", re.search(r"kith undo (\w+)", err)[1])[1]
