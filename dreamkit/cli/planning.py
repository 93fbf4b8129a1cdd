"""The consolidation plan that `plan` and `dream` both start from."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from dreamkit.cli.options import chosen_settings

if TYPE_CHECKING:
    from dreamkit.plan import Plan


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SOURCE", help="a MEMORY.md, an export, a mem0 config or folder, pi or platform"
    )
    parser.add_argument(
        "--boot-file", action="append", metavar="FILE", help="a file that the agent loads anyway; its echoes are junk"
    )


def consolidation_plan(options: argparse.Namespace) -> Plan:
    from dreamkit.cli.printing import shown
    from dreamkit.consolidate.audit import audit
    from dreamkit.consolidate.refine import refine
    from dreamkit.language.llm import Llm
    from dreamkit.stores.opening import open

    settings = chosen_settings(options)
    if options.boot_file:
        settings = settings.change(consolidate={"boot_files": options.boot_file})
    scored = audit(open(options.source), now=options.now, settings=settings)
    plan = scored.plan(settings)
    for found in scored.checks.protected_secrets():
        holder = f"Memory {shown(found['id'])} is {found['state']} and holds a secret ({', '.join(found['kinds'])})"
        print(f"{holder}, so no redaction is proposed. Rotate the secret.", file=sys.stderr)
    # Nothing that an LLM writes is safe, so an unattended run has no use for it.
    if not getattr(options, "auto", False) and (llm := Llm.from_settings(settings.llm)):
        plan = refine(plan, llm, scored, settings)
        if llm.problem:
            print(llm.problem, file=sys.stderr)
    return plan
