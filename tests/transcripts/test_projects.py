import re
from contextlib import closing

import pytest

from dreamkit.errors import DreamkitError
from dreamkit.transcripts.reading import read_transcripts
from tests.transcripts import logs
from tests.transcripts.logs import Talk, write


def ids(source, **options):
    return sorted(conversation.id for conversation in read_transcripts(source, **options).conversations)


@pytest.fixture
def source(tmp_path, project, made_up_home):
    (project / "vendor" / ".git").mkdir(parents=True)
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree" / ".git").write_text(f"gitdir: {project}/.git/worktrees/tree\n")
    places = {"root": project, "below": project / "src", "worktree": tmp_path / "tree", "nested": project / "vendor"}
    places |= {"sibling": f"{project}2", "home": made_up_home}
    return write("claude", tmp_path / "logs", [Talk(id, [id], 1, str(place)) for id, place in places.items()], "")


def test_a_project_is_its_folders_and_worktrees(source, project):
    assert ids(source, into=project / ".claude" / "skills") == ["below", "root", "worktree"]


def test_claudes_memory_folder_belongs_to_the_project_in_its_name(source, project, made_up_home):
    slug = re.sub("[^A-Za-z0-9]", "-", str(project))
    assert ids(source, into=made_up_home / ".claude/projects" / slug / "memory/MEMORY.md") == [
        "below",
        "root",
        "worktree",
    ]
    with pytest.raises(DreamkitError, match="--project"):
        ids(source, into=made_up_home / ".claude/projects/-elsewhere/memory/MEMORY.md")


def test_mimos_memory_folder_belongs_to_the_project_with_its_id(tmp_path):
    with closing(logs.database(tmp_path)) as database, database:
        for id, owner in {"a": "p1", "removed-worktree": "p1", "b": "p2"}.items():
            logs.insert(database, Talk(id, [id], 1, f"/gone/{id}"), project=owner)
    assert ids(tmp_path, into=tmp_path / "memory/projects/p1/MEMORY.md") == ["a", "removed-worktree"]


def test_a_target_outside_every_project_needs_one_named(source, project, made_up_home):
    with pytest.raises(DreamkitError, match="--project DIR"):
        ids(source, into=made_up_home / ".claude" / "skills")
    assert ids(source, project=f"{project}2") == ["sibling"]
    assert ids(source, project=made_up_home) == ["home"]
    with pytest.raises(DreamkitError, match="does not exist"):
        ids(source, project=project.with_name("typo"))


def test_the_only_project_serves_a_target_outside_any_but_not_another_project(tmp_path, project):
    source = write("pi", tmp_path / "logs", [Talk("one", ["hi"])], "C:\\work\\shop")
    assert ids(source, into=tmp_path / "MEMORY.md") == ids(source, project="C:\\work\\shop") == ["one"]
    assert ids(source, into=project / "MEMORY.md") == []
