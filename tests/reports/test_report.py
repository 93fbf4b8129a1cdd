import csv
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import dreamkit as dk
from dreamkit.cli import main
from dreamkit.views import report_sections
from dreamkit.widgets.export import Export
from tests.widgets.helpers import shown

NOW = "2027-01-02T12:00Z"
SECRET = "Fake-pass-1"
# Every word that a person chose begins with Zq, so that one search finds any leak.
NOTES = f"""\
# Zqtitle

## Zqheading 2026-11-01
- Zqana prefers aisle seats on long flights
- Zqana prefers aisle seats on long flights
- Zqana works at Zqacme as a designer

## Zqother 2026-12-01
- The Zqbox password is {SECRET}
- <script>alert("Zqx")</script> costs $5 and $10
- [Zqlink](Zqmissing.md)
"""
TEXTS = [
    "=HYPERLINK(Zqcell)",
    "Zqana prefers aisle seats on long flights",
    "Zqana prefers aisle seats on long flights",
    "Zqana works at Zqacme as a designer",
    "Zqana no longer works at Zqacme as a designer",
    f"The Zqbox password is {SECRET}",
]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Zqfolder" / "memory").mkdir(parents=True)
    (folder / "MEMORY.md").write_text(NOTES)
    (folder / "Zqtopic.md").write_text("- Zqana sails on Sundays\n")
    fields = {"user_id": "@Zquser", "categories": ["Zqcategory"], "metadata": {"Zqkey": "Zqvalue"}}
    rows = [{"id": f"Zq{n}", "memory": t, "created_at": f"2026-12-0{n + 1}", **fields} for n, t in enumerate(TEXTS)]
    (folder.parent / "Zqexport.json").write_text(json.dumps(rows))
    hit = {"id": "Zqhit", "text": "Zqana keeps the spare key at the Zqmarina.", "score": 0.9, "entities": ["Zqana"]}
    hits = [{**hit, "query": f"Zqquery {n}", "at": f"2026-12-2{n}T10:00Z"} for n in range(5)]
    (folder.parent / "Zqrecalls.jsonl").write_text("\n".join(map(json.dumps, hits)))
    return folder.parent


def test_a_report_is_whole_inert_and_names_its_input(folder):
    source = folder / "memory/MEMORY.md"
    html = dk.report(source, now=NOW, recalls=folder / "Zqrecalls.jsonl").html
    parts = ["Health", "Secrets", "Budget", "Promotion", "Proposals", "File changes", "Provenance"]
    assert re.findall(r"<h2[^>]*>(.*?)</h2>", html) == parts
    for expected in (
        hashlib.sha256(source.read_bytes()).hexdigest(),
        "2027-01-02T12:00:00",
        "stale_days = 180",
        "<svg",
    ):
        assert expected in html
    assert re.search(r"all-MiniLM-L6-v2.*SHA-256 \w{16}", html)
    assert SECRET not in html and not re.search(r"<script|<link|<img|(src|href)=\"(?!#)|url\((?!#)", html)


@pytest.mark.parametrize("source", ["Zqexport.json", "memory"])
def test_the_same_input_gives_the_same_bytes_cold_or_warm_in_any_folder_zone_and_hash_seed(folder, tmp_path, source):
    def words(place, name):
        given = ["--into", place / "memory", "--recalls", place / "Zqrecalls.jsonl", "--csv", tmp_path / name]
        return [
            str(word) for word in ("report", place / source, "--now", NOW, "-o", tmp_path / name / "r.html", *given)
        ]

    main(words(folder, "cold"))
    main(words(folder, "warm"))
    environment = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "DREAMKIT_HOME": str(tmp_path / "other")}
    moved = shutil.copytree(folder, tmp_path / "moved")
    subprocess.run([sys.executable, "-m", "dreamkit.cli", *words(moved, "apart")], env=environment, check=True)
    cold, warm, apart = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in ("cold", "warm", "apart"))
    assert len(cold) == 5 and cold == warm == apart


@pytest.mark.parametrize("source", ["Zqexport.json", "memory", "memory/MEMORY.md"])
@pytest.mark.parametrize("recalls", ["Zqrecalls.jsonl", "memory/Zqtopic.md"])
def test_a_shared_report_holds_no_word_that_anyone_chose(folder, tmp_path, source, recalls):
    (folder / "memory/Zqtopic.md").write_text("")
    settings = dk.Settings().change(
        consolidate={"boot_files": [str(folder / "memory/MEMORY.md")]} if source.endswith("json") else {},
        promote={"queries": ["Zqasked"]},
        budget={"host": "claude-code", "limit": 100},
    )
    made = dk.report(folder / source, settings=settings, recalls=folder / recalls, into=folder / "memory", text=False)
    tables = [file.read_text() for file in made.save_tables(tmp_path / "tables")]
    everything = "".join([made.html, *made.problems, repr(made), *tables])
    assert not re.findall(r".{0,30}(?:zq|aisle|pytest|MEMORY\.md).{0,30}", everything, re.IGNORECASE)
    assert "Check failed" in made.html and "Duplicates" in made.html


def test_csv_cells_are_masked_and_never_formulas(folder, tmp_path):
    dk.report(folder / "Zqexport.json").save_tables(tmp_path / "tables")
    texts = {file.stem: file.read_text(encoding="utf-8-sig") for file in (tmp_path / "tables").iterdir()}
    first = next(csv.DictReader(io.StringIO(texts["memories"])))
    assert (first["text"], first["user_id"]) == ("'=HYPERLINK(Zqcell)", "'@Zquser")
    cells = [cell for text in texts.values() for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not [cell for cell in cells if cell[:1] in tuple("=+-@") or SECRET in cell]


def test_a_long_report_shares_its_cards_among_groups_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(report_sections, "MAX_CARDS", 6)
    rows = [{"id": f"{n}{c}", "memory": TEXTS[1], "user_id": str(n)} for n in range(20) for c in "ab"]
    (path := tmp_path / "m.json").write_text(json.dumps([*rows, {"id": "key", "memory": TEXTS[-1]}]))
    made = dk.report(path)
    assert made.html.count("<article") == 6 and "[REDACTED]" in re.sub("</?ins>", "", made.html)
    assert "Left out to keep this short: 15 proposals." in made.html and len(made.tables["proposals"]) == 21


@pytest.mark.parametrize(
    ("name", "text"), [("MEMORY.md", ""), ("m.json", "[]"), ("m.json", '[{"memory": "\\ud83d x"}]')]
)
def test_an_empty_or_odd_store_still_has_a_report(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    assert main(["report", str(path), "-o", str(tmp_path / "r.html"), "--csv", str(tmp_path / "t"), "--check"]) == 0
    assert "Check passed" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("output", [["-o", "memories.csv"], ["-o", "link.html"], ["-o", "notes.md"], ["--csv", "."]])
def test_no_output_replaces_a_source(tmp_path, monkeypatch, capsys, output):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "memories.csv").write_text("memory\nLikes tea\n")
    os.link(path, "link.html")
    assert main(["report", "memories.csv", *output]) == 1 and capsys.readouterr().err.count("\n") == 1
    assert path.read_text() == "memory\nLikes tea\n" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("index", "topic", "options", "status", "said"),
    [
        ("- Likes tea\n", "", [], 0, "Check passed"),
        ("- Likes tea\n", "", ["--limit", "12", "--unit", "bytes"], 0, "Check passed"),
        ("- Likes tea\n", "", ["--limit", "11", "--unit", "bytes"], 3, "12 of 11 bytes"),
        (f"- [PINNED] The password is {SECRET}\n", "", [], 3, "MEMORY.md, line 1: password"),
        ("- Likes tea\n", f"---\nname: a\npassword: {SECRET}\n---\n", [], 3, "a.md, line 3: password"),
    ],
)
def test_the_check_fails_on_a_secret_or_an_exceeded_budget(
    tmp_path, capsys, monkeypatch, index, topic, options, status, said
):
    monkeypatch.setattr("dreamkit.consolidate.audit.audit", None)  # it needs no model
    (folder := tmp_path / "memory").mkdir()
    (folder / "MEMORY.md").write_text(index)
    (folder / "a.md").write_text(topic)
    assert main(["report", str(folder / "MEMORY.md"), "--check", *options]) == status
    printed = "".join(capsys.readouterr())
    assert said in printed and SECRET not in printed


def test_the_export_button_writes_what_the_library_gives(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    audit = dk.audit(folder / "Zqexport.json", now=NOW)
    panel = Export(lambda text: dk.report(audit, text=text))
    panel.shareable.value = panel.with_tables.value = True
    panel.export_button.click()
    assert (tmp_path / "memory-report.html").read_text() == dk.report(audit.store, now=NOW, text=False).html
    assert (tmp_path / "memory-report-tables/proposals.csv").exists() and "Download" in shown(panel)
    panel.path.value = str(folder / "Zqexport.json")
    panel.export_button.click()
    assert "left alone" in shown(panel)
