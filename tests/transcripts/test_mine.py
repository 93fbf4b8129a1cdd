import json
import re
from contextlib import closing

import pytest

from dreamkit.cli import main
from dreamkit.language import encoder
from dreamkit.mine.mining import mine_transcripts
from dreamkit.runs.apply import apply
from dreamkit.settings import Settings
from tests.transcripts import logs
from tests.transcripts.logs import NOW, Edit, Run, Talk, write

RULE = "Never force-push to main."
TOKEN = "ghp_" + "Fake0" * 8
REFUSED = Run("pytest", error="Traceback (most recent call last):\nOperationalError: connection refused")


def texts(plan):
    return [proposal.text for proposal in plan]


def skipped(plan):
    return [row["skipped"] for row in plan.extras["candidates"] if row["skipped"]]


def test_entries_are_filed_with_their_source_and_undone(mined, project):
    before = "\ufeff# Project memory\r\n\r\n## Rules\r\n\r\n- Keep it simple.\r\n"
    plan = mined([RULE], ["We decided to use SQLite because there is one writer."], memory=before)
    assert not len(plan.safe())
    assert plan.proposals[0].details["evidence"] == [{"quote": RULE, "date": "2027-03-07", "source": "ses_001"}]
    run = apply(plan)
    assert (project / "MEMORY.md").read_bytes().decode() == before + (
        "- Never force-push to main. [ses_001]\r\n\r\n## Architecture decisions\r\n\r\n"
        "- 2027-03-09: We decided to use SQLite because there is one writer. [ses_002]\r\n"
    )
    assert texts(mined([RULE], ["We decided to use SQLite because there is one writer."])) == []
    run.undo()
    assert (project / "MEMORY.md").read_bytes().decode() == before


@pytest.mark.parametrize(
    ("memory", "after"),
    [
        ("Likes tea.\n§\nLives in Oslo.", f"Likes tea.\n§\nLives in Oslo.\n§\n{RULE} [ses_001]"),
        ("## 规范\n\n- 用中文\n\n## Other\n", f"## 规范\n\n- 用中文\n- {RULE} [ses_001]\n\n## Other\n"),
        ("- [Tea](tea.md): likes it\n", f"- [Tea](tea.md): likes it\n- {RULE} [ses_001]\n"),
    ],
)
def test_a_hosts_own_layout_is_kept(memory, after, mined, project):
    apply(mined([RULE], memory=memory).where(lambda proposal: proposal.kind == "promote"))
    assert (project / "MEMORY.md").read_text(encoding="utf-8") == after


def test_the_mimo_preset_uses_mimos_headings(mined):
    [proposal] = mined([RULE], memory="## Conventions\n\n- Tabs.\n", settings=Settings.preset("mimo"))
    assert (proposal.additions[0].heading, proposal.additions[0].limits) == (
        "## Rules",
        (("lines", 200), ("bytes", 10_000)),
    )


def test_a_correction_needs_two_separate_conversations(mined):
    assert texts(mined(["use tabs, not spaces", "use tabs, not spaces"], ["hello"])) == []
    assert texts(mined(["use tabs, not spaces"], ["no, use tabs, not spaces"])) == ["Use tabs, not spaces. [ses_002]"]
    assert texts(mined(["use tabs, not spaces"], ["use spaces, not tabs"])) == []


def test_a_rule_that_is_taken_back_is_dropped(mined):
    assert texts(mined([RULE, "Scratch that, it is fine."])) == []


def test_the_window_and_the_focus_narrow_the_run(tmp_path, project):
    said = {"old": ("Never edit generated code.", 8), "new": (RULE, 1), "future": ("Always sign commits.", -1)}
    source = write("pi", tmp_path / "logs", [Talk(id, [text], ago) for id, (text, ago) in said.items()], project)
    mining = mine_transcripts(source, project / "MEMORY.md", now=NOW)
    wide = Settings().change(transcripts={"mine_days": 30})
    assert texts(mining.plan()) == [f"{RULE} [new]"]
    assert len(mining.candidates(wide)) == 2
    assert texts(mine_transcripts(source, project, now=NOW, focus="Generating").plan(wide)) == [
        "Never edit generated code. [old]"
    ]


@pytest.mark.parametrize(
    "said",
    ["Never force push to the main branch.", "Remember: never force-push to main"],
)
def test_what_is_there_already_is_skipped_and_shows_its_quote(said, mined):
    plan = mined([said], memory=f"- {RULE} [ses_old]\n- Tomas owns payments.\n")
    assert (texts(plan), skipped(plan)) == ([], ["Line 1 of MEMORY.md says it already."])
    assert [[quote["source"] for quote in row["evidence"]] for row in plan.extras["entries"]] == [["ses_001"], []]


@pytest.mark.parametrize(
    ("old", "said"),
    [
        ("提交信息必须使用中文。", "以后提交信息都用中文写。"),
        ("禁止直接修改生产数据库", "永远不要直接修改生产环境的数据库。"),
        ("Use pnpm, not npm.", "From now on always use pnpm instead of npm in this repo."),
        ("Commit messages are written in English.", "Always write commit messages in English."),
        ("Run the linter before each commit.", "Always run the linter before committing."),
    ],
)
def test_other_words_for_an_existing_entry_are_skipped(old, said, mined):
    assert skipped(mined([said], memory=f"- {old}\n")) == ["Line 1 of MEMORY.md says it already."]


def test_what_the_agents_instructions_say_is_skipped(mined, project):
    (project / "AGENTS.md").write_text(f"- {RULE}\n")
    assert skipped(mined([RULE])) == ["Line 1 of AGENTS.md says it already."]


@pytest.mark.parametrize(
    ("old", "said"),
    [
        ("We use Celery for background jobs.", "We decided to replace Celery with Dramatiq because it leaks."),
        ("Use Redis for the job queue.", "We decided to use Postgres for the job queue."),
        ("Always use npm.", "From now on use pnpm instead of npm."),
        ("The staging port is 8080.", "Remember that the staging port is 9090."),
        ("Always commit the lockfile.", "Never commit the lockfile."),
        ("2026-11-02: Decided to use REST for the public API.", "We've decided to move the public API to GraphQL."),
        ("Database: MySQL.", "We are switching from MySQL to PostgreSQL because of JSONB."),
        ("Sessions are stored in Redis.", "We decided to store sessions in Postgres instead of Redis."),
        ("测试环境的端口是 8080。", "记住，测试环境的端口是 9090。"),
        ("消息队列用 RabbitMQ。", "我们决定消息队列改用 Kafka。"),
        ("缓存使用 Memcached。", "我们决定把缓存从 Memcached 换成 Redis。"),
        ("数据库使用 MySQL 8。", "我们决定把数据库换成 PostgreSQL 16"),
        ("网关使用 Nginx。", "我们决定把网关改为 Envoy。"),
        ("日志保留七天。", "我们决定把日志保留改为三十天"),
        ("通知用钉钉。", "我们决定把通知从钉钉换成 Slack。"),
    ],
)
def test_a_newer_statement_supersedes_an_entry_once_a_person_agrees(old, said, mined, project):
    plan = mined([said], memory=f"- {old}\n- Tomas owns payments.\n")
    [conflict] = plan
    assert (conflict.kind, [memory.text for memory in conflict.removed]) == ("conflict", [old])
    assert not apply(plan).applied
    apply(plan.only(conflict.id))
    after = (project / "MEMORY.md").read_text(encoding="utf-8")
    assert old not in after and conflict.text in after and "Tomas" in after


@pytest.mark.parametrize(
    ("old", "said"),
    [
        ("We use Redis for caching.", "We decided to use Postgres for the job queue."),
        ("永远不要提交密钥。", "永远不要提交构建产物。"),
        ("数据库要备份。", "我们决定把数据库换成 PostgreSQL 16"),
        ("缓存使用 Redis 7。", "我们决定把数据库换成 PostgreSQL 16"),
        ("数据库迁移使用 Alembic。", "我们决定把数据库换成 PostgreSQL 16"),
        ("数据库迁移使用 Alembic。", "我们决定把数据库换成 PostgreSQL"),
        ("Always run the linter before committing.", "Always run the tests before committing."),
        ("Use tabs in Go files.", "Always use spaces in Python files."),
        ("Never commit secrets.", "Never commit generated files."),
        ("Packages are published to the npm registry by CI.", "From now on use pnpm instead of npm."),
    ],
)
def test_a_neighbouring_entry_is_no_conflict(old, said, mined):
    assert [proposal.kind for proposal in mined([said], memory=f"- {old}\n")] == ["promote"]


@pytest.mark.parametrize(
    ("old", "why"), [("2027-03-10: Always use npm.", "is newer"), ("[PINNED] Always use npm.", "is pinned")]
)
def test_a_newer_or_pinned_entry_stays(old, why, mined):
    plan = mined(["From now on use pnpm instead of npm."], memory=f"- {old}\n")
    assert not len(plan) and why in skipped(plan)[0]


def test_paths_and_symbols_are_checked_against_the_repository(mined):
    fine = [
        "`to_cents()` is in src/money.py, or money.py.",
        "Use Node.js and/or https://x.dev/a.html on `origin/main`.",
    ]
    lacking = ["Rates are in src/rates.py. [ses_old]", "Call `fetch_rates()` first.", "See src/gone.py [unverified]"]
    plan = mined(["Always edit config/app.toml by hand."], memory="".join(f"- {line}\n" for line in fine + lacking))
    assert texts(plan) == [
        "Always edit config/app.toml by hand. [unverified] [ses_001]",
        "Rates are in src/rates.py. [unverified] [ses_old]",
        "Call `fetch_rates()` first. [unverified]",
    ]


def test_nothing_is_unverified_where_the_repository_is_not_at_hand(tmp_path):
    (tmp_path / "MEMORY.md").write_text("- Rates are in src/rates.py.\n")
    assert not len(
        mine_transcripts(write("pi", tmp_path / "logs", [Talk("a", ["hi"])], "/gone"), tmp_path, now=NOW).plan()
    )


def test_details_of_one_conversation_are_raised_and_silence_disproves_nothing(mined):
    memory = "- Currently debugging the login form.\n- Don't touch the billing tests.\n- Tomas owns payments.\n"
    plan = mined(["Don't touch the billing tests for now."], memory=memory)
    assert [(p.reason, p.removed[0].text[:11]) for p in plan] == [
        ("one-off", "Currently d"),
        ("one-off", "Don't touch"),
    ]


def test_a_preference_for_all_projects_goes_to_the_global_file(mined, made_up_home, project):
    (made_up_home / ".claude").mkdir()
    apply(mined(["In all my projects, always write docs in British English.", RULE]))
    assert "British" in (made_up_home / ".claude" / "CLAUDE.md").read_text()
    assert "British" not in (project / "MEMORY.md").read_text()


def test_a_recurring_error_with_its_fix_is_a_gotcha(mined):
    fixed = [REFUSED, Run("ls"), Run("docker compose up -d db"), Run("pytest")]
    entry = "If `pytest` fails with `OperationalError: connection refused`, run `docker compose up -d db`. [ses_002]"
    assert texts(mined(fixed, fixed)) == [entry]
    assert texts(mined(fixed + fixed, ["hello"])) == []
    assert texts(mined([REFUSED, Edit("a.py"), Run("pytest")], [REFUSED, Edit("b.py"), Run("pytest")])) == []


def test_no_secret_is_proposed_or_shown(mined, project):
    plan = mined(
        [f"Remember that the deploy token is {TOKEN}.", f"Always run the deploy script with TOKEN={TOKEN} on staging."]
    )
    assert "Fake0" not in plan.to_json()
    apply(plan)
    assert (project / "MEMORY.md").read_text().count("TOKEN=[REDACTED]") == len(plan) == 1


def test_the_budget_is_respected(mined, project):
    memory = "## Rules\n\n" + "".join(f"- Fact {n}.\n" for n in range(197))
    plan = mined([RULE, "Always sign release tags."], memory=memory)
    assert len(plan) == 1 and "no room" in skipped(plan)[0]
    apply(plan)
    assert len((project / "MEMORY.md").read_text().splitlines()) == 200


@pytest.fixture
def mimo(tmp_path, project):
    """Mines a MiMo data folder with these session files, and returns the plan and the memory tree."""

    def plan(files, said="hello"):
        tree = tmp_path / "data" / "memory"
        for name, text in {"../projects/p1/MEMORY.md": "# Project memory\n", **files}.items():
            (file := (tree / "sessions" / name).resolve()).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        with closing(logs.database(tree.parent)) as database, database:
            logs.insert(database, Talk("ses_a", [said], 3, str(project)))
            logs.insert(database, Talk("ses_b", ["hi"], 2, str(project)))
            logs.insert(database, Talk("ses_other", ["hey"], 1, "/other"), project="p2")
        return mine_transcripts(tree.parent / "mimocode.db", tree / "projects/p1/MEMORY.md", now=NOW).plan(), tree

    return plan


def test_checkpoints_give_decisions_and_repeated_knowledge(mimo):
    checkpoint = """# Session checkpoint
## §3 Directives (this session)
- Always answer briefly.
## §7 Discovered knowledge (cross-task)
_Facts learned during this session._

- The tide feed pages at 50 rows.
- The logo is blue.
## §8 Errors and fixes
(none)
## §10 Design decisions and discussion outcomes
- Chose polling over webhooks because of the proxy.
- Still deciding on the queue.
"""
    progress = "## §5 Outcome and discoveries\n- The tide feed pages at 50 rows.\n"
    files = {"ses_a/checkpoint.md": checkpoint, "ses_b/tasks/T1/progress.md": progress}
    plan, _ = mimo({**files, "ses_other/checkpoint.md": checkpoint})
    assert texts(plan) == [
        "2027-03-07: Chose polling over webhooks because of the proxy. [ses_a]",
        "The tide feed pages at 50 rows. [ses_b]",
    ]


def test_the_transcript_outranks_a_later_note(mimo):
    note = "## §10 Design decisions and discussion outcomes\n- Decided to use Celery for background jobs.\n"
    plan, _ = mimo({"ses_b/checkpoint.md": note}, "We decided to use Dramatiq for background jobs instead of Celery.")
    assert ["Dramatiq" in text for text in texts(plan)] == [True]


def test_a_note_is_cleared_only_once_it_is_absorbed(mimo):
    notes = f"# Session notes\n\n## [turn 1 · 2027-03-07T12:00Z]\nUser said: {RULE}\n\n"
    notes += "## [turn 2 · 2027-03-07T12:05Z]\nThe logo is blue.\n"
    plan, tree = mimo({"ses_a/notes.md": notes}, RULE)
    entry, clearing = plan
    assert clearing.id in apply(plan.only(clearing.id)).refused
    run = apply(plan.only(entry.id, clearing.id))
    left = (tree / "sessions/ses_a/notes.md").read_text(encoding="utf-8")
    assert RULE not in left and "logo" in left
    run.undo()
    assert (tree / "sessions/ses_a/notes.md").read_text(encoding="utf-8") == notes


def test_an_expanded_command_is_not_the_user_speaking(mined, project):
    (project / ".mimocode/command").mkdir(parents=True)
    (project / ".mimocode/command/ship.md").write_text(f"Ship $ARGUMENTS. {RULE}")
    assert texts(mined([f"Ship 1.2. {RULE}"], agent="mimo")) == []


def test_the_command_ends_with_dreams_report_and_writes_nothing(tmp_path, project, capsys):
    source = write("codex", tmp_path / "logs", [Talk("one", [RULE])], project)
    command = ["mine", str(source), "--into", str(project / "MEMORY.md"), "--now", NOW.isoformat(), "--preset", "mimo"]
    assert main(command) == 0
    titles = [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()[-6:]]
    assert titles == ["Consolidated", "Updated", "Deleted", "Skipped", "Workflow candidates", "Health"]
    assert main([*command, "--json"]) == 0
    assert [p["text"] for p in json.loads(capsys.readouterr().out)["proposals"]] == [f"{RULE} [one]"]
    assert main([*command, "--days", "0.1"]) == 0
    assert "Widen it with --days" in capsys.readouterr().err
    assert not (project / "MEMORY.md").exists()


def test_a_decision_that_names_its_day_gets_no_second_date(mined):
    [proposal] = mined(["昨天我们决定用 Nginx 做网关"])
    assert proposal.text.count("2027-") == 1


@pytest.mark.parametrize(("zone", "when"), [("Pacific/Auckland", "2027-03-11"), ("UTC", "2027-03-10")])
def test_tomorrow_counts_from_the_users_own_day(mined, time_zone, zone, when):
    time_zone(zone)
    assert when in texts(mined(["Remember that the office moves to Ghent tomorrow."]))[0]


def test_english_statements_need_no_multilingual_model(mined, monkeypatch):
    loaded, load = [], encoder.load
    monkeypatch.setattr(encoder, "load", lambda model: loaded.append(model) or load(model))
    memory = "- The zebra queue uses Redis.\n- 数据库使用 MySQL 8。\n"
    assert len(mined(["We decided to use Postgres for the zebra queue."], memory=memory)) == 1
    assert loaded and not [model for model in loaded if re.search("multilingual|mdeberta", model.lower())]
