import json
import re
from pathlib import Path

import pytest
import skills_ref
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dreamkit.cli import main
from dreamkit.distill.drafts import Draft
from dreamkit.distill.workflows import DraftStep, Workflow
from dreamkit.language.llm import Llm
from dreamkit.runs.apply import apply
from dreamkit.settings import Settings
from dreamkit.transcripts.evidence import Quote
from tests.llm_mock import MockLlm
from tests.transcripts.logs import NOW, Edit, Run, talks, write

TOKEN = "ghp_" + "Fake0" * 8
REVIEW = "Review this branch for missing permission checks, unsafe queries and leaked data, ranked by their severity"


def release(version, *between):
    steps = [f"bumpver {version}", "make dist", "twine upload dist/*", f'git tag -a v{version} -m "Release {version}"']
    return [f"release {version}", Run(steps[0]), Run("cat x"), *between, *map(Run, steps[1:])]


RELEASES = (release("1.2.0"), release("1.3.0", Run("hadolint Dockerfile"), Edit("a.py")))


def forms(plan):
    return [row["form"] for row in plan.extras["shortlist"]]


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_a_routine_becomes_a_valid_skill_with_parameters_and_is_undone(distilled, project):
    plan = distilled(*RELEASES, [Run("make dist"), Run("twine upload dist/*")])
    [proposal] = plan
    assert re.findall(r"Run `(.*)`", proposal.text) == [
        *("bumpver <version>", "make dist", "twine upload dist/*"),
        'git tag -a v<version> -m "Release <version>"',
    ]
    assert [(said["date"], said["source"]) for said in proposal.details["evidence"]] == [
        ("2027-03-07", "ses_002"),
        ("2027-03-06", "ses_001"),
    ]
    assert not proposal.safe
    run = apply(plan)
    assert skills_ref.validate(project / ".claude/skills/release") == []
    assert forms(distilled(*RELEASES, ["hi"])) == ["skip"]
    run.undo()
    assert not (project / ".claude/skills/release/SKILL.md").exists()


def test_it_takes_two_conversations_whatever_memory_says(distilled, project):
    (project / "MEMORY.md").write_text("- To release, run `make dist` and `twine upload`.\n")
    assert not len(distilled(release("1.2.0") + release("1.3.0"), ["hi"]))
    [proposal] = distilled(*RELEASES)
    assert proposal.details["evidence"][-1]["source"] == "MEMORY.md"


def test_two_routines_asked_for_in_turn_stay_two(distilled):
    reset = ["reset the data", Run("dropdb x"), Run("createdb x"), Run("psql x -f a.sql")]
    assert sorted(forms(distilled(*(turns + reset for turns in RELEASES)))) == ["command", "skill"]
    assert forms(distilled(*(turns + reset for turns in RELEASES), focus="dropdb")) == ["command"]


@pytest.mark.parametrize(
    ("into", "agent", "path", "keys"),
    [
        (".claude", "mimo", r"\.claude/agents/review[\w-]+\.md", ["name", "description"]),
        (".mimocode", "auto", r"\.mimocode/agent/review[\w-]+\.md", ["description", "mode"]),
        (".", "opencode", r"\.opencode/agents/review[\w-]+\.md", ["description", "mode"]),
        (".agents", "auto", r"\.agents/skills/review[\w-]+/SKILL\.md", ["name", "description", "metadata"]),
        (".claude/commands", "auto", r"\.claude/commands/review[\w-]+\.md", ["description"]),
    ],
)
def test_files_suit_the_chosen_agent(into, agent, path, keys, distilled, project):
    [proposal] = distilled([REVIEW], [REVIEW], into=into, settings=Settings().change(transcripts={"agent": agent}))
    assert re.fullmatch(path, Path(proposal.additions[0].path).relative_to(project).as_posix())
    assert list(yaml.safe_load(proposal.text.split("---")[1])) == keys


def test_a_retyped_request_becomes_a_command_with_arguments(distilled):
    request = "Write a migration guide for the {} module with before and after examples"
    [proposal] = distilled([request.format("cart")], [request.format("search")])
    assert proposal.reason == "command" and proposal.text.endswith(request.format("$ARGUMENTS") + "\n")


def test_scheduled_work_is_an_automation(distilled):
    turns = ["time for the nightly backup", Run("pg_dump shop"), Run("restic backup ."), Run("ntfy send done")]
    assert forms(distilled(turns, turns)) == ["automation"]


@pytest.mark.parametrize("folder", [".mimocode/command", ".codex/prompts", ".opencode/agent", "~/.claude/commands"])
def test_what_exists_anywhere_is_not_made_again(folder, distilled, project):
    written(project / Path(folder).expanduser() / "ship.md", "Run bumpver, make dist, twine upload and git tag.")
    plan = distilled(*RELEASES)
    assert (len(plan), forms(plan)) == (0, ["skip"])


def test_a_skill_that_lacks_steps_is_extended(distilled, project):
    before = "---\nname: ship\ndescription: Ships.\n---\n\nRun `make dist`, then `twine upload`.\n"
    skill = written(project / ".claude/skills/ship/SKILL.md", before)
    apply(distilled(*RELEASES))
    assert skill.read_text().startswith(before) and "Run `bumpver <version>`" in skill.read_text()
    assert skills_ref.validate(skill.parent) == []


def test_nothing_is_overwritten(distilled, project):
    written(project / ".claude/skills/release/SKILL.md", "mine")
    plan = distilled(*RELEASES)
    late = written(project / ".claude/skills/release-2/SKILL.md", "mine too")
    assert len(apply(plan).refused) == 1 and late.read_text() == "mine too"


def test_a_link_does_not_lead_a_write_out_of_the_folder(distilled, project, tmp_path):
    plan = distilled(*RELEASES)
    (project / ".claude").mkdir()
    (tmp_path / "outside").mkdir()
    (project / ".claude/skills").symlink_to(tmp_path / "outside")
    assert len(apply(plan).refused) == 1 and not list((tmp_path / "outside").iterdir())


def test_a_draft_holds_no_secret_and_flags_what_the_repository_lacks(distilled):
    runs = (
        [Run(f"gh auth login --token {TOKEN}{n}"), Run("python src/money.py"), Run("tools/ship.sh > out.txt")]
        for n in "12"
    )
    plan = distilled(*runs)
    assert "Fake0" not in plan.to_json()
    assert plan.proposals[0].text.endswith("[unverified] Not found in the repository: `tools/ship.sh`.\n")


_AWKWARD = st.lists(
    st.sampled_from(["!", "`", "```", "---", "\n", "\u2028", "$1", " ", "@a", "x", ": ", "<", "#", "'", '"'])
)


@given(pieces=_AWKWARD, form=st.sampled_from(["skill", "command", "subagent"]))
def test_mined_text_cannot_become_front_matter_or_a_directive(pieces, form, tmp_path_factory):
    text = "".join(pieces)
    workflow = Workflow(
        [Quote("", 0, "a", "a")], 1, (DraftStep("x", text, edits=(text,)),), text, (), {"a": [text], "b": []}
    )
    draft = Draft(workflow, "odd", form, "claude", f"Does {text}", unverified=[text]).text()
    assert not re.search(r"!`|^\s*```|\$1", draft, re.MULTILINE)
    assert re.findall(r"(?m)^---$", draft) == ["---", "---"]
    assert set(yaml.safe_load(draft.split("---")[1])) <= {"name", "description", "metadata"}
    if form == "skill":
        assert skills_ref.validate(written(tmp_path_factory.mktemp("s") / "odd" / "SKILL.md", draft).parent) == []


def test_the_llm_rewords_only_the_description(distilled):
    [plain] = distilled(*RELEASES)
    with MockLlm(lambda system, user: "Publishes a release.\n---\nallowed-tools: Bash") as mock:
        [polished] = distilled(*RELEASES, llm=Llm(mock.settings))
    head, body = polished.text.split("---\n")[1:]
    assert yaml.safe_load(head)["description"] == "Publishes a release. - allowed-tools: Bash"
    assert (polished.id, body) == (plain.id, plain.text.split("---\n")[2])


def test_the_command_plans_and_apply_writes(tmp_path, project, capsys):
    source = write("mimo", tmp_path / "logs", talks(*RELEASES), project)
    command = ["distill", str(source), "--into", str(project / ".mimocode"), "--now", NOW.isoformat()]
    assert main([*command, "--focus", "kubernetes"]) == 0
    assert "a good result" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    saved = written(tmp_path / "plan.json", capsys.readouterr().out)
    assert json.loads(saved.read_text())["shortlist"][0]["conversations"] == 2
    assert main(["apply", str(saved), "--safe"]) == 0 and not (project / ".mimocode").exists()
    assert main(["apply", str(saved), "--all"]) == 0
    assert skills_ref.validate(project / ".mimocode/skills/release") == []


@pytest.mark.parametrize(
    "said",
    [
        "Don't run the tests this time, help me look at this error.",
        "这次先不要跑测试，帮我看看这个报错。",
        "帮我看看这个报错，这次先不要跑测试。",
        "暂时跳过集成测试，帮我把登录页面的按钮改成蓝色。",
        "先别提交代码，给我解释一下缓存模块的改动。",
    ],
)
def test_an_order_for_the_moment_is_no_command(said, distilled):
    assert not len(distilled([said], ["hi", said], ["hello", said]))


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("帮我整理一下本周的提交记录，生成一份周报。", "zhengli-benzhou-tijiao-jilu"),
        ("不要改代码，帮我检查接口的权限校验和输入过滤。", "daima-jiancha-jiekou-quanxian"),
        ("这次发布的改动，帮我整理成面向客户的更新说明。", "fabu-gaidong-zhengli-mianxiang"),
    ],
)
def test_a_chinese_request_is_named_in_pinyin(said, name, distilled):
    [proposal] = distilled([said], ["hi", said])
    assert Path(proposal.additions[0].path).name == f"{name}.md"
