"""mem0's entities: names, each linked to the memories that mention it, which search uses to rank them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from dreamkit.language.erasing import Eraser
from dreamkit.stores.mem0.backend import Points
from dreamkit.stores.rowwise import Move, Record
from dreamkit.stores.schema import Fields
from dreamkit.stores.writing import Edit, Step, Write

_LINKS = "linked_memory_ids"


def planned_links(entities: Points, writes: Sequence[Write], steps: Sequence[Step]) -> dict[str, Any]:
    """For the journal: the links that each memory gains and loses, and those entities as they are now."""
    payloads = entities.payloads()
    linked: dict[str, set[str]] = defaultdict(set)
    for entity, payload in payloads.items():
        for id in _links(payload):
            linked[id].add(entity)
    changes = {}
    for write, step in zip(writes, steps, strict=True):
        old = linked[step.key]
        inherited = {entity for id in write.absorb for entity in linked[id]} if isinstance(write, Edit) else set()
        if (new := _links_after(step, old, inherited, payloads)) != old:
            changes[step.key] = [sorted(new - old), sorted(old - new)]
    touched = {entity for gained, lost in changes.values() for entity in (*gained, *lost)}
    return {"links": changes, "entities": entities.get(touched)} if changes else {}


def relink(entities: Points, planned: Mapping[str, Any], moves: Sequence[Move]) -> None:
    """Adds and drops single links, so that a repeat is harmless and the agent's own links stay."""
    wanted: dict[str, dict[str, bool]] = defaultdict(dict)
    for move in moves:
        for is_gain, ids in zip((True, False), planned["links"].get(move.id, ((), ())), strict=True):
            for entity in ids:
                wanted[entity][move.id] = is_gain == move.forward
    with entities.transaction():
        now = entities.get(wanted)
        new = {id: _relinked(planned["entities"].get(id), now.get(id), links) for id, links in wanted.items()}
        changed = {id: record for id, record in new.items() if record and record != now.get(id)}
        unused = {id for id, record in changed.items() if entities.can_delete and not _links(record["payload"])}
        if written := {id: record for id, record in changed.items() if id not in unused}:
            entities.put(written)
        if unused:
            entities.delete(unused)


def erase(entities: Points, eraser: Eraser, holders: Collection[str]) -> list[str]:
    """Clears the secret from entities' names, unless a memory that they link to still holds it."""
    named = {id: payload for id, payload in entities.payloads().items() if eraser(_name(payload)) != _name(payload)}
    needed = [id for id, payload in named.items() if any(memory in holders for memory in _links(payload))]
    if records := entities.get(named.keys() - needed):
        entities.put(
            {
                id: entities.reworded({**record, "payload": {**record["payload"], "data": eraser(_name(named[id]))}})
                for id, record in records.items()
            }
        )
    return [f"entity {id}" for id in needed]


def _links_after(step: Step, own: set[str], inherited: set[str], payloads: Mapping[str, Fields]) -> set[str]:
    if step.after is None:
        return set()
    if step.before in (None, step.after):
        return own
    old, new = (_name(record["payload"]).casefold() for record in (step.before, step.after))
    names = {entity: _name(payloads[entity]).casefold() for entity in own | inherited}
    # mem0 also links a name to texts that spell it otherwise, and new words say nothing against such a link.
    return {entity for entity, name in names.items() if name in new or (entity in own and name not in old)}


def _relinked(journalled: Record | None, now: Record | None, wanted: Mapping[str, bool]) -> Record | None:
    present = _links(now["payload"]) if now else []
    links = [id for id in dict.fromkeys([*present, *wanted]) if wanted.get(id, True)]
    base = now if present else journalled
    if base is None or links == present:
        return now
    order = {id: position for position, id in enumerate(_links((journalled or base)["payload"]))}
    return {**base, "payload": {**base["payload"], _LINKS: sorted(links, key=lambda id: order.get(id, len(order)))}}


def _links(payload: Fields) -> list[str]:
    links = payload.get(_LINKS)
    return links if isinstance(links, list) else []


def _name(payload: Fields) -> str:
    return str(payload.get("data", ""))
