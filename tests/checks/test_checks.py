import json

import pytest

import dreamkit as dk
from dreamkit.consolidate.checks import check
from dreamkit.language import third_person
from dreamkit.settings.consolidate import ConsolidateSettings

DEFAULTS = ConsolidateSettings()
NOISE = "Heartbeat at 03:00, nothing needs attention"


def proposals(store, **settings):
    return check(store.memories()).proposals(ConsolidateSettings(**settings))


def markdown(tmp_path, text):
    (tmp_path / "MEMORY.md").write_text(text)
    return dk.open(tmp_path / "MEMORY.md")


def test_copies_of_junk_are_one_proposal_for_each_scope(export):
    found = proposals(export(*[NOISE] * 50, {"memory": NOISE, "user_id": "ben"}, "Allergic to penicillin"))
    assert sorted(len(p.memories) for p in found) == [1, 50]
    assert {(p.kind, p.reason, p.keep, p.safe, p.details["group"]) for p in found} == {
        ("prune", "junk", None, False, "Heartbeat and cron noise")
    }


def test_only_junk_that_provably_holds_nothing_is_safe(export):
    noted = {"memory": "NO_REPLY", "metadata": {"note": "Ana was in hospital"}}
    found = proposals(export("HEARTBEAT_OK", noted, NOISE, "User likes various things", "## Notes"))
    assert len(found) == 5
    assert [p.memory_ids for p in found if p.safe] == [["m0"]]
    assert [p.memory_ids for p in found if p.reason == "vague"] == [["m3"]]


def test_pinned_and_hidden_memories_are_never_proposed(export):
    texts = ("HEARTBEAT_OK", "The password is Fake-pass-1", "I prefer tea")
    forms = [{"metadata": {"pinned": True}}, {"expiration_date": "2001-01-01"}]
    store = export(*({"memory": text, **form} for text in texts for form in forms), *(f"[PINNED] {t}" for t in texts))
    checks = check(store.memories())
    assert checks.proposals(DEFAULTS) == checks.rewrites(DEFAULTS, ()) == []
    assert checks.protected_secrets() == [
        {"id": id, "kinds": ["password"], "state": state}
        for id, state in (("m2", "pinned"), ("m3", "expired"), ("m7", "pinned"))
    ]


def test_in_a_file_only_a_generators_entry_can_be_safe(tmp_path):
    marker = "<!-- openclaw-memory-promotion:memory:memory/2026-01-01.md:1:1 -->"
    store = markdown(
        tmp_path,
        '# Notes\n\n- HEARTBEAT_OK\n- `git pull --rebase`\n\n```\n{"ok": true}\n```\n\n'
        f"## Promoted From Short-Term Memory (2026-01-02)\n\n{marker}\n"
        "- No strong patterns surfaced. [score=0.8 recalls=0 avg=0.6 source=memory/2026-01-01.md:1-1]\n",
    )
    assert {p.memories[0].text[:12]: p.safe for p in proposals(store)} == {"HEARTBEAT_OK": False, "No strong pa": True}


def test_the_threshold_moves_both_ways_and_never_changes_what_is_safe(export):
    store = export("HEARTBEAT_OK", "## Notes", "git log --oneline", "Allergic to penicillin")
    checks = check(store.memories())
    for threshold, wanted in ((0.9, 1), (0.6, 3), (0.75, 2), (1.0, 1)):
        found = checks.proposals(ConsolidateSettings(junk_threshold=threshold))
        assert found == proposals(store, junk_threshold=threshold)
        assert (len(found), sum(p.safe for p in found)) == (wanted, 1)


def test_a_secret_is_redacted_and_the_rest_is_kept(export):
    store = export("The NAS password is Fake-pass-1 since May", {"memory": "Uses Plex", "metadata": {"pin": "4821"}})
    text, metadata = found = proposals(store)
    assert (text.kind, text.reason, text.keep, text.safe) == ("rewrite", "secret", "m0", False)
    assert "Rotate" in text.details["warning"]
    assert "metadata" in metadata.why
    assert "Fake-pass-1" not in str(found)
    dk.apply(dk.Plan(tuple(found), store.address, 2))
    rows = json.loads(store.path.read_text())["results"]
    assert (rows[0]["memory"], rows[1]["metadata"]) == (
        "The NAS password is [REDACTED] since May",
        {"pin": "[REDACTED]"},
    )
    assert proposals(store) == []


def test_without_an_embedder_only_a_secret_is_rewritten(export):
    checks = check(export("The password is Fake-pass-1", "I prefer tea").memories(), can_rewrite=False)
    assert "vector stays" in checks.secrets()[0].details["warning"]
    assert checks.rewrites(DEFAULTS, ()) == []


def test_a_memory_that_repeats_a_boot_file_is_an_echo(export, tmp_path):
    boot = tmp_path / "AGENTS.md"
    boot.write_bytes("\ufeff# Rules\r\n\r\n- Sign releases with the team key. Keep 30 days of logs.\r\n".encode())
    store = export(
        "The agent must sign releases with the team key",
        "Never sign releases with the team key",
        "Keep 90 days of logs",
        "Sign releases with the hardware key",
        "Sign releases with the team key, which Ana keeps in Oslo",
    )
    assert proposals(store) == []
    (echo,) = proposals(store, boot_files=(str(boot),))
    assert (echo.memory_ids, echo.reason, echo.safe) == (["m0"], "junk", False)
    assert echo.details["evidence"][0]["quote"] == "Sign releases with the team key."


def test_a_boot_file_does_not_echo_itself(tmp_path):
    store = markdown(tmp_path, "- Sign releases with the team key\n")
    assert proposals(store, boot_files=(store.name,)) == []


def test_a_missing_boot_file_is_an_error(export):
    with pytest.raises(dk.DreamkitError, match=r"AGENT\.md does not exist"):
        proposals(export("Plays oboe"), boot_files=("AGENT.md",))


@pytest.mark.parametrize(
    ("text", "reworded"),
    [
        ("I prefer tea with my lunch", "User prefers tea with their lunch"),
        ("I’m vegan", "User is vegan"),
        ("I usually watch films", "User usually watches films"),
        ("I study law", "User studies law"),
        ("I don't drive", "User doesn't drive"),
        ("I moved to Cork", "User moved to Cork"),
        ("My sister is a vet", "User's sister is a vet"),
        ("我喜欢喝茶", "用户喜欢喝茶"),
        ("I run and swim", None),
        ("I feed the cat", None),
        ("I like it when you ask me", None),
        ("I Robot is a favourite", None),
        ("我们住在西安", None),
    ],
)
def test_the_first_person_is_reworded_only_where_that_is_mechanical(text, reworded):
    assert third_person.reword(text) == reworded


def test_rewrites_are_few_and_leave_out_the_assistants_words(export):
    store = export({"memory": "I am Juniper", "role": "assistant"}, "I am vegan", "I like jazz", "I own a boat")
    found = check(store.memories()).rewrites(ConsolidateSettings(max_rewrites=1), {"m1"})
    assert [(p.keep, p.text, p.safe) for p in found] == [("m2", "User likes jazz", False)]


def test_the_store_is_measured_against_the_quality_targets(export):
    store = export(
        {"memory": "Sees Dr. Rao for type I diabetes. Her sister lives in Porto.", "categories": ["health"]},
        {"memory": "My server runs Debian with nginx on port 8080", "categories": ["relationships"]},
        {"memory": " ".join(["Goes swimming every Tuesday morning"] * 3), "categories": ["Routines"]},
    )
    checks = check(store.memories())
    assert checks.quality()[["facts", "first_person"]].to_numpy().tolist() == [[2, False], [1, True], [1, False]]
    assert checks.targets()[["met", "of"]].to_numpy().tolist() == [[2, 3], [1, 3], [2, 3], [1, 2]]


def test_an_empty_store_has_no_findings(tmp_path):
    checks = check(markdown(tmp_path, "# Memory\n").memories())
    assert checks.proposals(DEFAULTS) == checks.rewrites(DEFAULTS, ()) == []
    assert checks.frame.empty
    assert checks.targets().empty
