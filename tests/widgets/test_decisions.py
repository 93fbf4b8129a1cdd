import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.home import home
from dreamkit.runs.ballot import Ballot
from dreamkit.runs.decisions import labels, without_rejected
from tests.widgets.conftest import Desk


@pytest.mark.parametrize("change", [{"text": "Runs"}, {"keep": "run1"}, {"details": {"warning": "Actors differ."}}])
def test_an_approval_never_carries_over_to_another_outcome(desk, change):
    Ballot(desk.everything).decide(desk.draft.id, "approved")
    assert len(Ballot(desk.plan(desk.draft)).approved()) == 1
    assert len(Ballot(desk.plan(replace(desk.draft, **change))).approved()) == 0


def test_a_rejection_lasts_when_the_outcome_changes(desk):
    Ballot(desk.everything).decide(desk.safe.id, "rejected")
    assert Ballot(desk.plan(replace(desk.safe, keep="tea1"))).states == {desk.safe.id: "rejected"}


@pytest.mark.parametrize("verdict", ["rejected", "skipped"])
def test_unattended_runs_leave_what_was_opposed_and_what_depends_on_it(desk, verdict):
    dependant = desk.proposal("prune", "junk", "old", safe=True, requires=(desk.safe.id,))
    plan = desk.plan(desk.safe, dependant, desk.draft)
    assert len(without_rejected(plan)) == 3
    Ballot(plan).decide(desk.safe.id, verdict)
    assert without_rejected(plan).proposals == (desk.draft,)


def test_unattended_runs_do_not_apply_a_reworded_merge_in_its_old_words(desk):
    Ballot(desk.everything).edit(desk.safe.id, "Drinks green tea at dawn")
    assert len(without_rejected(desk.everything.safe())) == 0


def test_a_rejected_merge_stays_out_when_its_group_grows(desk):
    Ballot(desk.everything).decide(desk.safe.id, "rejected")
    grown = desk.plan(desk.proposal("merge", "duplicate", "tea1 tea2 old", keep="tea2", safe=True))
    another = desk.plan(desk.proposal("merge", "duplicate", "tea1 old", keep="tea1", safe=True))
    ballot = Ballot(grown)
    ballot.decide_all(ballot.states, "approved")
    assert (len(without_rejected(grown)), len(ballot.approved())) == (0, 0)
    ballot.decide(grown.proposals[0].id, "approved")
    assert len(ballot.approved()) == 1
    ballot.take_back()
    assert len(ballot.approved()) == 0
    assert len(without_rejected(another)) == 1


def test_decisions_are_private_hold_no_memory_text_and_belong_to_one_store(desk, tmp_path):
    ballot = Ballot(desk.everything)
    ballot.decide(desk.safe.id, "rejected")
    ballot.decide(desk.draft.id, "approved")
    ballot.decide(desk.stale.id, "skipped")
    (file,) = (home() / "decisions").iterdir()
    assert file.stat().st_mode & 0o077 == 0
    assert b"green tea" not in file.read_bytes()
    assert labels(desk.store.address) == {desk.safe.id: False, desk.draft.id: True}
    assert labels(Desk(tmp_path / "other.json").store.address) == {}


def test_damaged_or_newer_decisions_are_an_error_and_never_an_empty_record(desk):
    Ballot(desk.everything).decide(desk.safe.id, "rejected")
    (file,) = (home() / "decisions").iterdir()
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(DreamkitError, match="format 2"):
        without_rejected(desk.everything)
    file.write_text("not a database, though long enough to be taken for one" * 9)
    with pytest.raises(DreamkitError, match="Restore it"):
        without_rejected(desk.everything)
