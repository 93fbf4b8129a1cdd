"""The consolidation plan that `plan` and `dream` both start from."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dreamkit.settings import Settings

if TYPE_CHECKING:
    from dreamkit.consolidate.audit import Audit
    from dreamkit.plan import Plan


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SOURCE", help="a MEMORY.md, an export, a mem0 config or folder, pi or platform"
    )
    parser.add_argument(
        "--boot-file", action="append", metavar="FILE", help="a file that the agent loads anyway; its echoes are junk"
    )


def with_boot_files(settings: Settings, options: argparse.Namespace) -> Settings:
    return settings.change(consolidate={"boot_files": options.boot_file}) if options.boot_file else settings


def consolidation_plan(options: argparse.Namespace, settings: Settings) -> Plan:
    from dreamkit.consolidate.audit import audit
    from dreamkit.consolidate.refine import refine
    from dreamkit.language.llm import Llm
    from dreamkit.stores.opening import open

    settings = with_boot_files(settings, options)
    scored = audit(open(options.source), now=options.now, settings=settings)
    plan = scored.plan(settings)
    unreached = _secrets_without_proposal(scored)
    # Nothing that an LLM writes is safe, so an unattended run has no use for it.
    if not getattr(options, "auto", False) and (llm := Llm.from_settings(settings.llm)):
        plan = refine(plan, llm, scored, settings)
        if llm.problem:
            print(llm.problem, file=sys.stderr)
    return replace(plan, extras={**plan.extras, **unreached})


def _secrets_without_proposal(scored: Audit) -> dict[str, object]:
    """Says where they are on standard error, and gives the same as JSON."""
    from dreamkit.cli.printing import shown
    from dreamkit.runs.findings import Findings

    protected: list[dict[str, Any]] = scored.checks.protected_secrets()
    outside = Findings(scored.store, scored.now, scored.settings, audit=scored).leaks_outside_entries
    for found in protected:
        holder = f"Memory {shown(found['id'])} is {found['state']} and holds a secret ({', '.join(found['kinds'])})"
        print(f"{holder}, so no redaction is proposed. Rotate the secret.", file=sys.stderr)
    for leak in outside:
        holder = f"{shown(leak.place, 300)}, holds a secret ({', '.join(leak.kinds)}) outside any entry"
        print(f"{holder}. Remove it by hand and rotate it.", file=sys.stderr)
    lines = [{"place": leak.place, "kinds": leak.kinds} for leak in outside]
    return {"protected_secrets": protected, "secrets_outside_entries": lines}
