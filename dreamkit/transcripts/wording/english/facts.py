"""How people state facts and gotchas in English."""

from dreamkit.transcripts.wording.english.phrases import FIX, IMPERATIVE, OPENS, REMEMBER, SOFT
from dreamkit.transcripts.wording.grammar import cue

ASKS_TO_REMEMBER = cue(
    rf"{OPENS}(?:(?:i want|i need|i'd like) you to |you should )?{REMEMBER}",
    r"\bthings to (?:remember|keep in mind)\b.*:$",
)
GOTCHA = cue(
    r"^\W*(?:one |a |known )?(?:gotcha|pitfall|caveat|watch out|beware)\b",
    r"""\b(?:if|when|whenever) .{0,100}\b(?:fails?|errors?|hangs?|crash\w*|complains?|throws?|breaks?|times out
    |you (?:see|get|hit))\b.{0,120}(?:\bthe (?:fix|workaround|cure) is|\bit means|\bit's because)""",
    # The build fails with … every time; the fix is…
    rf"""\b(?:if|when|whenever|every time|keeps?|again|always)\b.{{5,200}}{FIX}""",
    rf"""\b(?:if|when|whenever) (?:you (?:ever )?(?:see|get|hit) |.{{0,80}}\b(?:fails?|dies|crashes
    |errors out) with ).{{2,120}}[,:] ?{SOFT}(?:{IMPERATIVE}|re-?\w+|kill|export)""",
)
FACT = cue(
    r"""^(?!(?:it|that|this|there|here|i|you|he|she|they|what|everything|something|nothing|thanks|all)\b)
    (?:[\w./'_-]+ ){1,7}(?:lives?|runs? (?:on|in|at|as|behind|every)|listens?|uses|requires?|needs|expects
    |comes? from|depends on|reads from|talks to|only \w+s|(?:starts|ends|begins|refreshes|rotates) (?:in|on|at
    |every)|resets?|expires?|points (?:to|at)|owns|allows|(?:is|are) (?:stored|kept|generated|hosted|deployed
    |defined|located|managed|owned|served|configured|pinned|limited|rate.limited|read-only|called|behind
    |(?:on|in|at|under) (?:port|_x_|utc|cents|\S*[/\d]))|(?:is|are) \S*[\d/_]
    |(?:is|are) (?:just |only |actually )?(?:an? (?!bit|little|lot|good|great|bad|nice|big|real)\w+ \w|only|shared
    |\w+ed (?:by|every|each|nightly|daily|from))
    |gets? \w+ (?:every|each|nightly|daily|from|by)|can only|caps|supports|accepts|ignores|stores|serves|sits|holds
    |handles
    |defaults to|has an? .{0,20}limit|means|stands for|happens? (?:every|on|at))""",
    # Invoices are numbered per country; the sandbox ignores currencies
    r"""^(?!.*(?:n't|\b(?:not|no|never|i|me|my|you|this|that|it|when|now|again|after|too|twice)\b))(?=(?:\S+ ){4})
    (?:(?:[\w-]+ ){1,4}(?:is|are) \w+ed (?:against|with|through|via|in|on|at|per|as|to)
    |(?:the|our) (?:[\w-]+ ){1,3}(?!is|was|has)\w+[^su\W]s (?!are|were)\w
    |(?:[\w-]+ ){1,2}\w+s (?:use|show|need|require|include|expire|come|live|run) )""",
    r"^(?:you|we) (?:can only|need (?:to be on|the|an?) .{2,30} to) \w",
)
TRANSIENT = cue(
    r"""\b(?:fail\w*|broke\w*|crash\w*|still|down|wrong|slow|weird|bugs?|seems?|looks?|not working|too \w+
    |currently|now(?=\W*$)|red|mess\w*|ugly|typo|mistake|problem|flaky|stuck|blank|missing|errors?|hangs?|freezes
    |flickers?
    |jumps?|overlaps?|throws?|times out|takes|returns \d+|needs (?:fixing|work|a fix|updating|to be|some|more)
    |ready|done)\b"""
)
