"""Invented memories of varied wording, among them copies, paraphrases and changed values."""

import json
import random
import re
import uuid
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

import pandas as pd

from dreamkit.language.words import is_english

COPIES, PARAPHRASES, CHANGES = 0.02, 0.08, 0.02
_WRITTEN = ("groups", "lookalikes", "triples")
_SLOT = re.compile(r"\{(\w+?)\d?\}")
_SYLLABLES = [first + vowel for first in "bdfghklmnprstvz" for vowel in "aio"]
_WORDS = {
    "city": "Lisbon,Osaka,Nairobi,Tallinn,Quito,Perth,Leeds,Austin,Pune,Malmö,Cusco,Hanoi,Turin,Accra,Calgary,Busan",
    "food": "ramen,paella,lentil soup,sourdough,mango,goat cheese,dumplings,falafel,risotto,oysters,tacos,kimchi",
    "hobby": "pottery,bouldering,birdwatching,chess,salsa,woodcarving,sailing,calligraphy,fencing,beekeeping,archery",
    "job": "nurse,architect,translator,electrician,geologist,pharmacist,teacher,illustrator,pilot,auditor,vet,chef",
    "thing": "a cargo bike,a telescope,a cello,a sewing machine,a kayak,a film camera,a greenhouse,a drone,a loom",
    "tool": "PostgreSQL,Redis,Kafka,Terraform,Django,Rust,Grafana,Nginx,SQLite,Airflow,Svelte,Celery,Ansible,DuckDB",
    "part": "billing,search,login,export,checkout,reporting,upload,inventory,scheduling,notification,payroll,routing",
    "fault": "a race condition,an expired certificate,a full disk,a missing index,clock drift,a memory leak,a typo",
    "reason": "it saves money,the doctor advised it,the old way kept failing,a friend suggested it,time is short",
    "feeling": "proud,nervous,relieved,inspired,exhausted,hopeful,frustrated,grateful,curious,homesick",
    "event": "a wedding,a trade fair,a charity run,a jazz festival,a hackathon,a reunion,a book launch,an auction",
    "topic": "pricing,accessibility,data retention,hiring,sustainability,onboarding,security,localisation,warranties",
    "day": "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday",
    "month": "January,February,March,April,May,June,July,August,September,October,November,December",
}
# Each fact in two wordings. Its last slot is the value that may change.
_FACTS = """{person} works as a {job} and lives in {city}|{person}, a {job}, is based in {city}
{person} took up {hobby} in {month} because {reason}|Because {reason}, {person} started {hobby} in {month}
{person} felt {feeling} after {event} in {city}|After {event} in {city}, {person} was {feeling}
{person}'s favourite dish is {food}|The dish that {person} likes best is {food}
{person} is saving up for {thing} and hopes to buy it by {month}|By {month}, {person} hopes to have saved for {thing}
User meets {person} for {hobby} every {day}|Does {hobby} with {person} each {day}
{person} lent {person2} {thing} for {event}|For {event}, {person2} borrowed {thing} from {person}
Cooked {food} for {person}, who asked for the recipe|{person} wanted the recipe after the user made {food}
{person} wants to move to {city} to study {topic}|To study {topic}, {person} hopes to relocate to {city}
The {part} service of {firm} runs on {tool}|{firm} uses {tool} for its {part} service
The {part} outage at {firm} was caused by {fault}|At {firm}, {fault} brought down {part}
Run `make {code}` before changing the {part} module|Before you change the {part} module, run `make {code}`
`{code}` times out after {number} seconds|The timeout of `{code}` is {number} seconds
Never call `{code}` from the {part} worker, as it risks {fault}|Calling `{code}` in the {part} worker risks {fault}
The {tool} settings for {part} are in `conf/{code}.toml`|`conf/{code}.toml` holds the {tool} settings for {part}
Replaced {tool} in `{code}` because {reason}|`{code}` dropped {tool}, since {reason}
{firm}'s contract for {number} seats renews in {month}|In {month}, {firm} renews its {number} seats
{person} is the contact for {topic} at {firm}|At {firm}, questions about {topic} go to {person}
{firm} asked for a report on {topic} after {event}|Following {event}, {firm} requested a {topic} report
{firm} opened an office in {city} with {number} staff|{firm} has a new {city} office of {number} people
Decided to postpone the {topic} review with {firm} until {month}|The {topic} review with {firm} was put off to {month}
Learned from {person} that {topic} matters most when {reason}|{person} taught the user to mind {topic} when {reason}"""
_ONE_FACT = (
    ",note:,reminder:,known preference:,as stated before:,confirmed:",
    "user,the user,this user",
    ",really,clearly,definitely,strongly,still",
    "prefers,likes,favours,prefers using,likes to use",
    "dark mode,a dark theme,the dark theme",
    "in the editor,in the code editor,for the editor,in their editor",
)
_TEMPLATES = [line.split("|") for line in _FACTS.splitlines()]


def texts(count: int, seed: int = 0) -> list[str]:
    """A longer list with the same seed begins with the shorter one."""
    rng = random.Random(seed)
    facts: list[tuple[list[str], dict[str, str]]] = []
    found = []
    for _ in range(count):
        roll = rng.random()
        if facts and roll < COPIES + PARAPHRASES + CHANGES:
            wordings, values = rng.choice(facts[-20:])
            if roll < CHANGES:
                last = list(values)[-1]
                values = {**values, last: _value(last.rstrip("2"), rng)}
            found.append(wordings[roll >= COPIES + CHANGES].format_map(values))
        else:
            wordings = rng.sample(rng.choice(_TEMPLATES), 2)
            facts.append((wordings, {slot[0][1:-1]: _value(slot[1], rng) for slot in _SLOT.finditer(wordings[0])}))
            found.append(wordings[0].format_map(facts[-1][1]))
    return found


def written(count: int) -> list[str]:
    """English memories on a hundred subjects from the labelled data, one in ten repeating or changing another."""
    folder, rng = Path(__file__).parent.parent / "data" / "labelled", random.Random(0)
    lines = (line for name in _WRITTEN for line in (folder / f"{name}.jsonl").open(encoding="utf-8"))
    groups = [group for line in lines if is_english((group := json.loads(line))["texts"][0])]
    found = [text for group in groups for text in group["texts"][: 1 + ("kind" in group and rng.random() < 0.25)]]
    return rng.sample(found, count)


def near_copies(count: int) -> list[str]:
    """One fact in up to 6,480 slightly different wordings, as a recall loop leaves it."""
    wordings = [" ".join(filter(None, words)) for words in product(*(part.split(",") for part in _ONE_FACT))]
    return [text[0].upper() + text[1:] for text in random.Random(0).sample(wordings, count)]


def frame(memories: list[str], scope_size: int | None = None) -> pd.DataFrame:
    """The texts as a store of the past 200 days: one scope, or a user for every `scope_size` of them."""
    rng, now = random.Random(0), datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    rows = [
        (str(uuid.UUID(int=rng.getrandbits(128))), text, f"u{at // (scope_size or len(memories))}", rng.uniform(0, 200))
        for at, text in enumerate(memories)
    ]
    table = pd.DataFrame(rows, columns=["id", "memory", "user_id", "created_at"])
    return table.assign(created_at=[(now - timedelta(days=age)).isoformat() for age in table["created_at"]])


def _name(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))).title()


def _value(slot: str, rng: random.Random) -> str:
    if slot == "person":
        return _name(rng)
    if slot == "firm":
        return f"{_name(rng)} {rng.choice(('Labs', 'Foods', 'Freight', 'Health', 'Media', 'Bank'))}"
    if slot == "code":
        return f"{rng.choice(('sync', 'load', 'check', 'build', 'prune'))}_{_name(rng).lower()}"
    return str(rng.randint(2, 900)) if slot == "number" else rng.choice(_WORDS[slot].split(","))
