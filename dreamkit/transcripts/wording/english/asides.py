"""What is not meant to last in English: filler, guesses, other people's words and orders for one task."""

from dreamkit.transcripts.wording.english.phrases import PROJECT, REMEMBER, SOFT
from dreamkit.transcripts.wording.grammar import cue

FILLER = cue(
    r"""^(?:(?:ok(?:ay)?|so|also|and|but|oh|btw|by the way|fyi|hey|well|alright|right|yes|yeah|nope|ugh|hmm+
    |actually|update|just a reminder|again|please|pls|thanks|great|good|cool|nice|seriously|look|listen|wait|dude
    |my dude|sorry|ps
    |(?:this is |very |super )?important|note|heads[ -]up|reminder|one (?:more|last|other) thing
    |as i said(?: before)?|like i said
    |i told you(?: before| already)?|i keep telling you|(?:good )?morning|hi|hello|once again|for the \w+ time
    |as i (?:mentioned|explained)(?: before| earlier)?)
    (?:[,:!.]+ +| +[—–-]+ +)|(?:ok(?:ay)?|yeah|so|also|and|but|oh|btw|fyi|please|pls
    |(?:just )?a reminder that) +|no[,!]+ +)+""",
    rf"^(?:{REMEMBER})(?: ?[:,—–]| --?| to(?= ))? +(?=\S+ \S+ \S)",
    r"^(?:can|could|would|will) you(?: please)? +",
    any_case=True,
)
UNMEANT = cue(
    # The docs require…
    r"\b(?:docs?|documentation|guidelines|spec|readme|article|linter) (?:states?|requires?|demands?|complains?)\b",
    # Users must be seeing…; we agreed to meet
    r"""\bmust be \w+ing\b|\bi think[.!]*$|^i think (?!we)|^remember (?:that|the) \w+ (?:from|in|we|i)\b
    |\b(?:decided|agreed) to (?:meet|submit|talk|ask|look|wait|try|leave|postpone|take|read|call|go home)\b""",
    # Check that it is never logged
    r"^(?:please )?(?:check|verify|confirm|test|see|find out) (?:that|whether|if|why)\b|\bwere going to\b",
    # The error is: …
    r"^(?:the |an? )?(?:error|warning|output|log|message)(?: is| was| reads)?:",
    # I decided to grab some food
    r"""\bi(?:'ve| have)? decided to (?!use|keep|drop|switch|move|store|go with|split|host|adopt|stick|not|replace
    |migrate|build|make)(?!.*\b(?:because|since|instead of)\b)""",
    # The list should be sorted, but it isn't
    r"\b(?:insisted|decided nothing|remember what)\b|, but (?:it|they) (?:is|are|does|do)(?:n't)?[.!]*$",
    # A question, unless it politely asks for a rule
    r"""^(?!(?:(?:also,? |and )?(?:can|could|would|will) (?:you|we please)\b.*)?\b(?:always|never|from now on
    |going forward
    |in future|make sure (?:that )?(?:every|each|all) new)\b).*\?\W*$""",
    r"""^(?:(?:so|and|but|ok|okay|hmm+|wait|also|hey|btw|then),? |\w+, )?(?:why|how come|should (?:we|i)|shall we
    |do (?:we|you|i)|does|did|is (?:it|there|that)|what if|wdyt)\b""",
    # Hedges, jokes and the past
    r"""\b(?:maybe|perhaps|probably|i wonder|wondering|not sure|unsure|i guess|i suppose|i wish|some ?day|one day
    |ideally|(?<!so )(?<!that )(?:we|i) (?:might|may|could)(?! never| not)|thinking (?:about|of)|tempted|leaning
    |inclined
    |(?:nothing is|not|isn't) (?:yet )?(?:settled|final)|idea(?=:)|never (?:in my|before have|have i)
    |hypothetical\w*|suppose|imagine|undecided|tbd|if (?:we|i) (?:ever |had )?(?:decided?|chose|went|were|go with
    |switch\w*)|(?:\w+n't|not|never|to) (?:yet |really |been )?decided?|(?:nothing|nobody|no one)(?:'s| is| has)?
    (?: been)? decided|no decision|no idea|still (?:deciding|debating|discussing|open)|lol|lmao|haha\w*
    |just kidding|jk|(?:i|we|it|they) used to|back (?:then|when)|at my (?:last|old|previous)|would be nice)\b
    |[😂🤣😅😉]""",
    # The README says always…
    r"""(?<!\bi )(?<!\bwe )(?<!i've )(?<!\bhave )(?<!\bthat )\b(?:says|(?<=s )say|said|claims? that|claimed|wrote
    |(?:writes
    |emailed|replied|messaged|commented|posted)(?=:)
    |suggest(?:s
    |ed)|recommend(?:s|ed)|thinks|insists|argues|told (?:me|us)|tells (?:me|us|you)|saying|according to|reads(?=:)
    |states?(?= that|:))(?=[ ,:])(?=.*\b(?:always|never|must|should|remember|decided|don't|do not|from now on|every
    |whenever)\b)""",
    # Their team decided…; a post claims…
    r"""^(?:\w+,? )?(?:their|his|her|they|he|she|some (?:people|folks|teams)|(?:the |an)?other teams?
    |(?:the )?upstream
    |(?:my|our|the) (?:old|previous|former|last) (?:boss|team|company|job|employer))\b.{0,40}\b(?:decided|chose
    |picked
    |agreed|opted|settled|went with|always|never|rule)\b|\bapparently\b""",
    r"\b(?:claims?|argues?|(?:people|folks|others|they) say|i (?:read|heard)) (?:that|somewhere|you|we|one) ",
    # Words to be handled, not obeyed
    r"""^(?:please )?(?:translate|print|echo|type|say|search|grep|quote|explain|what does)\b.{0,60}[:,]""",
    r"""\b(?:an?|this|the) (?:\w+ )?(?:comment|docstring|banner|tooltip|label|heading|title|slogan|string|line
    |sentence|text)(?: \w+){0,5} ?: |\b(?:printing|prints|shows|showing|displays): """,
    # Life outside the project
    r"""\b(?:lunch|dinner|breakfast|coffee|pizza|sushi|tacos?|vacation|dentist|gym|call it a (?:day|night)
    |take a break|day off)\b""",
)
PASSING = cue(
    r"""\b(?:for (?:now|today|the moment|the time being|a (?:sec|second|minute|moment|bit|while))|this (?:time|once
    |afternoon)|(?<!from )(?<!starting )(?<!as of )(?<!decided )(?<!agreed )(?<!this )(?:today|tonight)(?!'s
    | we decided)|right now|at the moment|just yet|temporarily|just (?:here|for this)|(?:in|for|on|during
    |of) (?:just )?this (?:one|pr|task|session|conversation|chat|branch|commit|change|fix|run|ticket|bug|demo|spike
    |experiment|case|refactor|test|script|function|release|patch|prototype|draft|hotfix|particular \w+)
    |purposes? of this|(?:until|till) (?:i|we)(?:'m|'ve|'re)? (?:say|tell|get back|back|done|finish\w*)
    |while (?:i|we)(?:'m|'re)? (?:debug|test|investigat)\w*)\b(?<!not just for this)(?<!not just this time)""",
    r"""^(?!.*\b(?:always|never|every|each|whenever)\b).*\b(?:(?:when|once|after) you(?:'re| are)? (?:done
    |finish\w*)|before you (?:finish|go|leave|stop)|afterwards|after this)\b""",
    r"""^(?:don't forget|remember) to \w+ (?:the|that|this) (?!.*\b(?:always|never|every|each|whenever|before|after
    |when you|is|are|has|only)\b)(?:\S+ ){0,6}\S+$|\bon line \d|\bthis is (?:just |only )?an? |\bhere instead\b""",
    r"\bwhenever you(?:'re| are| get| have)? (?:ready|a (?:chance|moment|minute|sec)|time|can|like|want)\b",
    r"\byet[.!]*$|\b(?:should|must|can|will) .* now[.!]*$",
)
TASK = cue(
    rf"""^{SOFT}(?:go through|look (?:at|up|into)|summari[sz]e|compare|convert|turn|find|explain|scan|audit|triage
    |prepare|investigate|give me|show me) (?!.*\b(?:always|never|whenever|every time|before|from now on)\b)""",
    rf"""^{SOFT}(?:(?:can|could|would) you (?:please )?|i need (?:you to )?|let's |help me )?(?:write|add|create
    |implement|build|make|fix|refactor|generate|draft|design|change|rewrite|extend)(?: me| up)? (?:an?|the|this
    |that|some|another|_x_|(?:unit )?tests for)\b""",
    rf"""^{SOFT}(?:run|update|find|search|list|fix|check|remove|replace|delete|show|rename) (?:me )?(?:all|every
    |the)\b(?!.*\b(?:before|after|always|never)\b).* in (?:this|our|the whole) {PROJECT}\W*$""",
    r", (?:please|can you|could you) \w+ (?:that|this|it)\W*$",
)
POINTS_BACK = cue(
    r"""^(?:it|that|this|they|these|those)(?: one)? (?:must|should|shall|has|have|needs?|is|are|can)\b
    (?! (?:\w+ ){1,3}(?:to|that) \w+ \w)""",
    r"""^(?:from now on,? )?(?:[\w']+,? ){1,3}(?:it|them|that|this|those|these|there|so)(?: (?:again|by hand
    |manually|directly|first|way|please|ever|from now on))*(?:, please)?[.!]*$""",
    r"""\b(?:this|that|the) (?:function|method|loop|button|variable|line|dialog|modal|spinner|value|result|field
    |one)s? (?:must|should|has to|needs)\b""",
)
RETRACTION = cue(
    r"""\b(?:(?:scratch|scrap|strike|disregard|ignore|forget|cancel) (?:that|what i (?:just )?said|(?:that|the
    |my) (?:last )?(?:rule|instruction|decision))|i take (?:that|it) back|just kidding|never ?mind (?:that|what i))
    (?=[,.!;:—]| -| about|$)"""
)
