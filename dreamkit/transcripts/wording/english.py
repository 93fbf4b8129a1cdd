"""How people state rules, decisions and facts in English."""

from __future__ import annotations

from dreamkit.transcripts.wording.grammar import Grammar, cue

_SOFT = r"(?:(?:and|but|so|also|then|just|please|pls|plz|now|ok|okay|seriously|oh|let's|lets) ){0,3}"
_OPENS = rf"(?:^|[,;:(—–] ?| --? ){_SOFT}"
# After "always" or "never", these begin a remark with its subject left out: "never seen that", "always the same".
_NOT_A_COMMAND = r"""(?:\w*[^e\W]ed|\w{2,}[^aius\W]s|\w{3,}ing|agreed|is|was|has|had|been|did|done|seen|saw|heard|knew
    |known|thought|got|gotten|made|ran|came|went|said|told|felt|found|took|understood|met|meant|gave|wrote|written
    |broke|mind|again|before|once|ever|the|a|an|my|so|too|very|on|in|at|with|when|enough|more|one|something|good|nice
    |great|happy|glad|fun|better|best|true|false|null|empty|zero|green|red|late|slow|fine|would|could|gonna|know
    |say never|anymore|run into|fails|forgot)\b"""
_VERB = rf"(?:ever,? )?(?!{_NOT_A_COMMAND})[a-z]{{2,}}|embed\b"
_EXPERIENCE = (
    r"(?:get|see|hit|have (?!to)|end|seem|forget|run (?:into|out)|wonder|talk|figure|find|receive|reach|lose)\b"
)
_IMPERATIVE = r"""(?:use|run|keep|put|write|add|make|ask|check|update|prefix|name|wrap|log|test|include|prefer|avoid
    |store|pin|format|lint|squash|sign|rebase|branch|open|create|bump|call|tell|show|give|reply|answer|respond|stick
    |leave|go|place|send|return|validate|document|mention|link|tag|treat|default|import|pass|set|start|end|regenerate
    |rebuild|restart|clear|commit|push|deploy|sort|escape|follow|target|skip|stop|let|get|take|read|mock|raise|throw
    |handle|express|spell|indent|route|load|build|install|generate|verify|confirm|wait|back|record|note|explain|list
    |attach|increment|strip|mirror|remove|delete|mark|label|notify|ping|post|file|save|convert|quote|cite|stay|be|do
    |edit|touch|change|merge|update|rerun|double-check|review|limit|split|define|declare|wrap|prefix|clean|close
    |don't|dont|never|always)\b"""
_MODAL = r"(?:must|should|shall|ha(?:ve|s) to|needs? to|(?:is|are) to|ought to|gotta)"
_WE = r"""(?:we|i|the team|team|everyone)(?:'ve|'re|'ll|'m| have| has| are| am| will)?(?: (?:all|just|finally|also|now
    |already))?"""
_PROJECT = r"(?:projects?|repos?|repositor(?:y|ies)|codebases?|code base|team|monorepo)"
_BECAUSE = (
    r"(?:because|since|instead of|rather than|over|not|so that|so we|as the|as our|for (?!now|this|a |today)|due to)\b"
)
_CHOICE = (
    r"(?! (?:option|plan|approach|number|your|that|this|it|the (?:first|second|third|last|other|former|latter|same))\b)"
)
_EVERYWHERE = rf"""\b(?:(?:all|every|any|each)(?: of)?(?: my| our| the| other| future)? (?:projects?|repos?
    |repositor\w+|codebases?)|across (?:all )?(?:my |our )?{_PROJECT}|(?:whatever|whichever|no matter (?:which|what
    |the)|regardless of(?: the)?) {_PROJECT}|not (?:just|only) (?:in |for )?this (?:one|{_PROJECT})
    |global (?:preference|rule)|everywhere (?:i|we) work|cross-project)\b"""
_LASTING = rf"""\b(?:from (?:now|here|today|tomorrow|this point|next \w+|\w+day) (?:on|forward|onwards?)
    |(?:going|moving) forwards?(?! with| in\b)|in (?:the )?future|hence ?forth|as a (?:general )?(?:rule
    |convention)(?! of thumb)|at all times
    |(?:no|without) exceptions?|by convention|(?:starting|as of|effective) (?:from )?(?:now|today|tomorrow|immediately
    |next \w+|\w+day)|for (?:all|any) future|(?:in|for|on|across|throughout) (?:this|our|the whole
    |the entire) {_PROJECT}|around here|next time|no matter what|(?:every|each) (?:single )?time(?=[.!]*$)
    |for the (?:long term|future(?=[:,]))|(?:all|any|in) (?:future|later) (?:work|sessions)|ever again
    |any ?more(?=[,.!]|$)|permanently
    |as standard|by default|in general|until further notice|as always|as a matter of \w+|from here on out
    |(?:in|for|across) (?:all|every|any) (?:\w+ )?(?:modules?|packages?|services?|code)|wherever possible
    |across the board|now or ever|for good(?=[.!]*$)
    |from (?:today|tomorrow)(?=,)|(?:applies|goes) (?:to|for) (?:everything|all future \w+)|in every (?:reply|answer
    |response)|(?:for|in) (?:all|any) new \w+|full stop|, ever(?=[.!]*$))|{_EVERYWHERE}"""
_NAMED_RULE = r"""(?:(?:a|one|new|house|team|project|ground|golden|hard|standing|general|the|our|my|another|firm|strict
    |few|some|repo|style|coding|naming|important|personal|global) ){0,3}(?:rules?|conventions?|polic(?:y|ies)
    |guidelines?|preferences?|standards?|instructions? for the future|(?<=standing )(?:instructions?|orders?|requests?))
    (?: of thumb)?(?: (?:here|for|in|on|of|going|from|to|that) ?[\w' ]{0,30}?)?(?: ?[:—–]| --? | is(?! (?:too|not|in
    |wrong|over|next|on|at|\w+ed)\b)| are:|(?<=new rule),)"""
_REMEMBER = r"""(?:remember(?! (?:when|how|what|where|why|who|me|that time|the time|last|yesterday|seeing|if)\b)
    |(?:keep|bear) in mind(?! (?:that )?i\b)|(?:don't|do not|never) forget|for (?:future \w+|the future|next time)
    |note to self
    |make a note|note this down|(?:worth|(?:something|things?|important) to) remember(?:ing| is)?
    |so you know for next time|note (?:this )?for (?:later|the future|next time|future \w+)|(?:save|commit
    |add) (?:this )?to (?:your )?memory|memori[sz]e|write this down|(?:worth knowing|(?:good|important) to know(?=:)
    |(?:just )?so you know(?= for))(?: for (?:next time|the future|later))?)(?: this| that)?\b"""
_SAID_BEFORE = r"""\b(?:i(?:'ve| have)? (?:already )?(?:told|asked|reminded) you|i keep (?:telling|asking|saying
    |having to)
    |how many times|for the \w+ time(?=[,:])|i(?:'ve| have) said (?:this|it|that)|(?:don't|not) make me repeat)\b"""
_FIX = (
    r"\b(?:(?:the )?(?:fix|workaround|cure|solution)(?: is| was|:)|fixed (?:it )?by) (?!(?:not|wrong|still|in|too)\b)\S"
)
_PARTICULAR = r"(?:the|this|that|these|those|it|them|an?|anything|your|my|me|here|there|yet|now|so)\b"

ENGLISH = Grammar(
    filler=cue(
        r"""^(?:(?:ok(?:ay)?|so|also|and|but|oh|btw|by the way|fyi|hey|well|alright|right|yes|yeah|nope|ugh|hmm+
        |actually|update|just a reminder|again|please|pls|thanks|great|good|cool|nice|seriously|look|listen|wait|dude
        |my dude|sorry|ps
        |(?:this is |very |super )?important|note|heads[ -]up|reminder|one (?:more|last|other) thing
        |as i said(?: before)?|like i said
        |i told you(?: before| already)?|i keep telling you|(?:good )?morning|hi|hello|once again|for the \w+ time
        |as i (?:mentioned|explained)(?: before| earlier)?)
        (?:[,:!.]+ +| +[—–-]+ +)|(?:ok(?:ay)?|yeah|so|also|and|but|oh|btw|fyi|please|pls
        |(?:just )?a reminder that) +|no[,!]+ +)+""",
        rf"^(?:{_REMEMBER})(?: ?[:,—–]| --?| to(?= ))? +(?=\S+ \S+ \S)",
        r"^(?:can|could|would|will) you(?: please)? +",
        any_case=True,
    ),
    hint=cue(
        r"""\b(?:always|never|ever\w*|each|all|any\w*|must|mustn't|shall|cannot|only|nobody|no|nothing|when\w*|if|again
        |from|future|forwards?|hence\w*|next|starting|effective|permanent\w*|default|throughout|term|without|unless
        |as of|rules?|conventions?|polic\w+|standard\w*|guidelines?|standing|prefer\w*|habit|insist|here|repo\w*
        |projects?|codebase|allowed|permitted|acceptable|banned|forbidden|prohibited|limits|mandatory|required
        |ha(?:ve|s) to|team|account|decid\w+|decisions?|cho[sio]\w+|pick\w*|agreed|settle\w*|opt\w+|final|verdict|with
        |switch\w*|mov\w+|migrat\w+|drop\w*|ditch\w*|replac\w+|adopt\w*|landed|conclu\w+|ruled|instead|rather|because
        |since|over|longer|trade-?off|lock\w+|will|won't|signed|before|going|remember\w*|mind|forget|record|note
        |memor\w+|down|gotcha|pitfall|caveat|watch|beware|don'?t|not|should\w*|avoid|stop|general\w*|told|telling|times
        |know\w*|we|we'\w+|let's|fix\w*|workaround|outcome|plan|call|requirement|it is|style|strict\w*
        |across|refrain|quit|practice|consensus|accepted|reminder)\b"""
    ),
    sweeping=cue(
        # "The site always changes" tells of a habit, and sets no rule.
        r"(?:\b(?:is|are|be|we|you|to|can|should|and|but|please)|[,;:]|^) ?\b(?:always|never)\b(?!-)",
        r"""\b(?:ever|everywhere|anywhere|must|mustn't|shall|every|each|rules?|conventions?|policy|standard
        |allow(?:ed)?|permitted|acceptable|required?|mandatory|nobody|refrain|period)\b(?!-)""",
        rf"""{_OPENS}(?:all|any|anything|everything) |\b(?:in|for|on|\w+ing) (?:all|any)\b|^when (?:\w+ing|in doubt)
        |\bmay not\b""",
    ),
    unmeant=cue(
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
    ),
    passing=cue(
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
    ),
    lasting=cue(_LASTING),
    order=cue(
        rf"{_OPENS}(?:only |no (?!idea|one|worries|problem)\w|let's |{_IMPERATIVE})",
        rf"(?:{_LASTING}),? {_SOFT}(?:only |no |let's |all |every |we (?!have|are|need|\w+ed )\w|{_IMPERATIVE})",
        rf"\b{_MODAL}\b|\b(?:i want|i'd like|i prefer|i like|i expect|i need you)\b",
        r"""\bwe(?:'ll| will)? (?:only |don't |do not |all )?(?:use|write|keep|put|name|prefer|follow|run|deploy|store
        |pin|squash|do)\b|\bwe (?:only|don't|do not) (?!know|have|need|see|get)\w""",
        r"\bit(?:'s|s| is) [\w.-]+,? not \w",
        rf"^(?:{_LASTING}),? (?:[\w-]+ ){{1,4}}(?:uses?|go(?:es)?|gets?|stays?|comes?|runs?|starts?|requires?|only)\b",
        r"\b(?:go(?:es)? (?:in|into|under|through|to)|belongs? in|lives? in|gets? an?|needs? an?)\b",
    ),
    rule=cue(
        # Never commit to main
        rf"{_OPENS}(?:always|never|(?:don't|dont|do not) ever),? (?:{_VERB})(?!.*\bbefore[.!]*$)",
        # Use pnpm and never npm
        rf"^{_SOFT}(?:{_IMPERATIVE}).* (?:and|but) (?:always|never) (?:{_VERB})",
        # Make sure you always…
        rf"""\b(?:make sure|be sure|ensure|try|remember|want you|need you|like you|expect you|appreciate it if you
        |(?:can|could|would) you)
        (?: that)?(?: to| you| we| please)? (?:always|never) (?:{_VERB})""",
        # You must never…
        rf"""\b(?:you|we)(?:'re| are)? (?:{_MODAL}|may|can|to) (?:always|never)\b(?<!can always)
        (?! (?:have \w+(?:ed|en)|tell|remember|be sure)\b)""",
        r"\b(?:you|we) (?:can't|cannot|mustn't|shouldn't|don't) ever (?!get|see|seem|know)\w",
        r"^(?:from now on|going forward),? (?!(?:i|i'm|i'll|it|it's|that|this|the|with|things)\b)\w+ \w",
        # We always squash
        rf"{_OPENS}(?:(?:here|{_LASTING}) )?we (?:always|never) (?!{_EXPERIENCE})(?:{_VERB})",
        # I never want…
        r"\bi (?:always|never) (?:want|prefer|expect)\b|\bi (?:don't|do not) ever want\b",
        r"\bi (?:(?:really|strongly|generally|much|usually) )?prefer (?!(?:the|this|that|your|it|option)\b)",
        # House rule: …
        rf"{_OPENS}{_NAMED_RULE}",
        r"""\b(?:our|team|company|house) (?:policy|rule|convention) (?:that|not to|to)\b|\b(?:standing|hard|permanent
        |firm) (?:rule
        |instruction)\b""",
        # When you query it, always sample
        rf"^{_SOFT}(?:when|if|while|before|after|for) (?!i\b).{{3,80}} (?:always|never) (?:{_VERB})",
        # It is essential that we never…
        r"\b(?:essential|important|crucial|vital|critical|imperative) (?:that|to)\b.{0,40}\b(?:always|never)\b",
        rf"^{_SOFT}(?:only ever|default to|(?:ask|check with|tell|consult) me (?:first )?before)\b",
        # After each deploy check the logs
        rf"^{_SOFT}(?:before|after) (?:every|each|any) [\w -]{{2,30}} {_IMPERATIVE}",
        r"""\b(?:under no circumstances?|on no account|make it a (?:habit|rule)|get in(?:to)? the habit
        |non-negotiable)\b""",
        r"""\b(?:nobody|no one) (?:should|may|is allowed|ever)\b|\byou(?:'re| are) (?:not|never) (?:allowed|permitted
        |to)\b|\bthe only \w+ allowed to\b|\bonly ever (?:\w+s|be)\b""",
        # Wildcard imports are banned
        r"""\b(?:is|are) (?:strictly |now )?(?:banned|forbidden|prohibited|off[ -]limits|mandatory|a must|a hard rule
        |a no-go|a no-no|never allowed)\b|\w+s (?:aren't|are not) (?:allowed|permitted)(?! to)""",
        # Whenever you add a route, update the map
        rf"""{_OPENS}(?:whenever|every time|each time|any ?time|(?:before|after) (?:every|each|any)|when (?:you )?
        (?:writ|add|creat|touch|chang|edit|mak|open|nam|commit)\w* (?:an?|any|new|\w+s)\b).{{3,120}}?(?:, ?{_SOFT}
        (?:{_IMPERATIVE}|re-?\w+|you {_MODAL})| (?:please|make sure|always|also|remember to|be sure) )""",
        rf"""{_OPENS}(?:whenever|every time|each time|any ?time) you \w+ [^,]{{3,80}} (?:run|update|add|bump
        |regenerate) (?:the|an?|_x_|\w+ )""",
        # Run the linter before every commit
        rf"""^{_SOFT}(?:i (?:want|need) you to )?{_IMPERATIVE}(?!.* (?:that|which|so|where) ).{{3,150}}\b(?:(?:whenever
        |every time|each time
        |any ?time) (?:you|we|an?)\b|(?:before|after|with|for|on|in) (?:every|each|any) (?:new \w+|commit|push|pr
        |pull request|merge|release|deploy\w*|change|edit|migration|\w+ you (?:touch|add|write|change|create)))\b""",
        # Don't push without asking
        rf"""^{_SOFT}(?:don't|do not|dont) .{{3,150}}\b(?:ever|again|without (?:asking|checking with|my|approval
        |permission)|unless i)\b""",
        # Stop adding headers, I've told you twice
        rf"""{_SAID_BEFORE}.{{0,40}}[,:—] ?(?!(?:it|that|this|i)\b)[\w']+ \w+
        |^{_SOFT}(?:stop \w+ing|no \w|{_IMPERATIVE}).*{_SAID_BEFORE}""",
        # We don't mock the database here
        r"""^we (?:(?:only|don't|do not) (?!have|need|know|see|get|want)\w+|use|write|prefer) .{2,50} here\b
        |\bthe way we (?:work|do things)\b|\b(?:it's|it is) our (?:policy|convention|rule) to\b|\bstandard practice to\b
        |\b(?:it's|it is) never (?:ok|okay|acceptable) to\b""",
        # Write all commit messages in English
        rf"""^{_SOFT}(?:write|put|keep|prefix|name|document|store|sign) (?:all|every) (?!the|of|th[eo]se)
        (?!.*\b(?:this|that)\b)""",
        r"""\bmake a habit|\bwhatever you do, |\b(?:hard|strict|firm) (?:[\w-]+ )?(?:requirement|policy)\b
        |\bour (?:style guide|conventions?|standards?|policy) (?:requires?|forbids?)""",
        r"\b(?:prefer|rather|agree|(?:can|could) we)(?: that)?(?: you| we| please)? (?:always|never) \w",
        r"^(?:generally|as a rule),? (?:i (?:want|prefer|like)|we |prefer|use|keep|avoid|don't)",
        rf"^{_SOFT}(?:ask|check|confirm)(?: me| first){{0,2}} before \w+ing\b|^before you \w+ anything, ",
        r", (?:that|this)(?:'s| is) (?:an?|the|our) (?:\w+ )?(?:rule|policy|convention|standard)\b",
        # Use double quotes, always
        rf"^{_SOFT}{_IMPERATIVE}.{{3,150}}, (?:always|ever|never \w+.*)[.!]*$",
    ),
    requirement=cue(
        # Inline styles are not allowed
        rf"\b\w+s are not (?:allowed|permitted)\b|\b{_MODAL} .{{3,60}} (?:before|after|for|on|with) (?:every|each)\b",
        # Nothing ships without a flag
        r"""^(?:nothing|no \w+) .{3,50} without\b|^only .{3,40} (?:may|can|is allowed to) |\bi (?:expect|want) (?:every
        |all|each)\b""",
        # The API must never…
        rf"""\b(?<!\bi )(?:{_MODAL} (?:always|never)|(?:always|never) {_MODAL}|must(?: not|n't)|may never)\b
        (?! have (?:been|\w+ed))""",
        # Every migration needs a rollback
        rf"""{_OPENS}(?:all|every|each|any|new|no) (?!tests? should pass|of (?:this|that|them))[^,]{{2,70}} (?:{_MODAL}
        |needs?|requires?|gets|go(?:es)? (?:in|through|under))\b(?! be (?:fine|ok|green|good|fixed|passing|working))""",
        # Queries must be parameterised
        rf"""{_OPENS}(?!(?:the|this|that|these|those|it|there|something|you|i|we|he|she|they|my|your)\b)
        (?:[\w./_-]+ ){{0,4}}[\w./_-]*(?:s|_x_|code|data|sql|money|text|input|output) (?:[\w./_-]+ ){{0,4}}(?:must
        |have to|has to)\b(?! have (?:been|\w+ed)| be (?:broken|wrong|stale|down|\w+ing))""",
        r"\b(?:must|may|should) only\b",
        r"\bmust (?:stay|remain|keep|be kept)\b",
        # Config goes in YAML, never in code
        r"""\b(?:go(?:es)?|belongs?|lives?) .{2,40}(?:,| and) never \w|^(?:every|each) time we .{3,60} (?:has|have
        |needs?) to\b|^for any(?:thing)? .{3,40}, """,
        # Prices are always stored in cents
        r"""\b(?:is|are) (?:always|never) (?:to be|stored|written|kept|named|committed|edited|used|logged|squashed
        |in utc)\b""",
        r"""\b\w+s (?:always|never) (?:go|live|belong|ship|come|use|start|need) \w|\b(?:can|may) never\b
        |\bnot acceptable (?:in|anywhere)""",
        r"""\b(?:make sure|ensure)(?: that)? (?:every|each|all)\b|\b(?:is|are) required (?:on|for|in) (?:all|every|each
        |any)\b""",
    ),
    decision=cue(
        # The outcome of the review is…; so Postgres it is
        r"""\b(?:(?:plan|call|choice) is final|(?:architecture|design) call[\w ]{0,20}|change of plans?):
        |\boutcome of .{3,40} (?:is|was)\b|\bwe(?:'ve)? changed our minds?[:,]|\bteam voted\b
        |^(?:(?:so|then|ok|okay|alright|fine),? )?(?!(?:t?here|what|so|as|how|where|that|yes|maybe)\b)[\w.+-]+ it is\b
        (?=[.!,]|$)""",
        rf"""\b(?:we(?:'re| are) (?:committing to|deprecating|switching to|locking in)|let's lock in
        |(?:^|i'm |i am )going with(?=.* (?:for|because|since) )){_CHOICE}""",
        r"\bwe(?: will not| won't|(?:'re| are) not going to) (?:be )?(?:us|support|adopt)(?:e|ing)? (?!it|th)\w",
        r"\bwe(?:'ll| will) \w+ .{2,60} (?:instead of|rather than) .*\b(?:because|since|from now on)\b",
        # We'll use Postgres for the ledger
        r"""\bwe(?:'ll| will|'re going to| are going to) use (?!(?:it|this|that|the|an?|your
        |my)\b)[\w.+-]+(?: [\w.+-]+)?
        (?: for| as) (?!now|this|that|today|the (?:demo|moment|test)\b)""",
        # We're using X instead of Y; …, that's decided
        r"""\bwe(?:'re| are) (?:\w+ing \S+ and )?using .{2,40}\b(?:instead|rather than|from now on)\b
        |\bthat(?:'s| is) (?:decided|settled|final)(?: then)?(?:, \w|[.!]*$)|^consensus[\w ]{0,25}:
        |\bwe(?:'ve| have) committed to\b""",
        # Design choice: …
        r"""\b(?:that settles it|design choice|final verdict(?: \w+){0,4}):|\bfinal (?:call|choice|decision)
        (?: \w+){0,4} is\b""",
        r"\b(?:we concluded|signed off on|we ruled out|let's (?:standardi[sz]e|settle) on|we(?:'re| are) locking in)\b",
        r"""\b(?:made|reached|took|taken) (?:the|a) (?:decision|call) to\b|\b(?:final (?:answer|choice)(?: \w+){0,4}
        |settle this):""",
        # The cache will use Redis rather than files, since…
        r"\b(?:will|going to) (?:use|be|go|run|live) .{2,60} (?:rather than|instead of|not) .*(?:[;,] |because|since)",
        # We settled on SQLite
        rf"""\b{_WE} (?:decided|agreed|settled|opted|standardi[sz]\w+|landed)(?: [\w ]{{0,25}}?)? ?(?:to|on|that
        |against|for|not|we|:)(?!\w){_CHOICE}""",
        r"\bwe(?:'ve| have)? (?:decided|agreed) (?!with\b)\w+ \w+",
        # Decision: …
        rf"""{_OPENS}(?:(?:final|design|architecture|architectural|the|our|my|team) ){{0,2}}(?:decision|decided|verdict
        |final call|(?:it's |that's )?settled)(?: made| is made| taken| then| for \w+| on \w+| from [\w' ]{{1,25}})?
        (?: ?[:—–]| --? |(?<=settled),| (?:is|was)(?: to| that|:))""",
        rf"""^{_SOFT}(?:decided|settled|agreed) (?:to|on|against)\b|\b(?:it's|it is|it was|it has been) (?:decided
        |agreed|settled)\b""",
        # We're going with Caddy
        rf"""\bwe(?:'re| are|'ll| will|'ve| have)? (?:going to )?(?:going|go|gone|sticking|stick|staying|stay
        |went)(?: ahead)? with
        {_CHOICE}""",
        # We chose Rust over Go
        rf"""\b(?:{_WE}|let's|let us) (?:chose|chosen|choos\w+|pick\w*|adopt\w*|go(?:ing)? (?:with|for)|stick with
        |standardi[sz]e on){_CHOICE}.*\b{_BECAUSE}""",
        # We'll use polling instead of sockets
        r"""\b(?:we(?:'ll| will|'re going to| are going to)|let's) (?:use|keep|store|host|move|switch|drop|split|serve
        |run)\b(?! (?:it|this|that|on)\b).*\b(?:because|since|instead of|rather than|over|so that)\b""",
        # We're moving from Heroku to Fly
        r"""\bwe(?:'re| are|'ve| have|'ll| will)? (?:switch|mov|migrat)\w+ (?:[\w-]+ ){0,4}?(?:from \S+ (?:\S+ ){0,2}to
        |off|away from|(?:over )?to .*\b(?:because|instead of|for good))\b""",
        # We're dropping lodash in favour of…
        r"""\bwe(?:'re| are|'ve| have|'ll| will)? (?:(?:dropp?|ditch|retir|abandon)\w* .*\b(?:for|in favou?r of|because
        |support)|replac\w+ .* with|adopting|no longer (?:use|using|support))\b""",
    ),
    settles=cue(
        r"""\b(?:decid\w+|decision|final|chose\w*|choice|settled|wins|plan|outcome|verdict|trade-?off|consensus
        |(?:will|going to) (?:be|use|stay|live|run)|(?:we|team|let's|i've)\b.{0,30}\b(?:us(?:e|ing)|keep|stay|stick
        |switch|mov
        |drop|pick|go|went|adopt|standardi[sz]|host|stor|support|doing|build|agree|revers|commit|ditch|replac
        |opt)\w*)\b"""
    ),
    remember=cue(
        rf"{_OPENS}(?:(?:i want|i need|i'd like) you to |you should )?{_REMEMBER}",
        r"\bthings to (?:remember|keep in mind)\b.*:$",
    ),
    gotcha=cue(
        r"^\W*(?:one |a |known )?(?:gotcha|pitfall|caveat|watch out|beware)\b",
        r"""\b(?:if|when|whenever) .{0,100}\b(?:fails?|errors?|hangs?|crash\w*|complains?|throws?|breaks?|times out
        |you (?:see|get|hit))\b.{0,120}(?:\bthe (?:fix|workaround|cure) is|\bit means|\bit's because)""",
        # The build fails with … every time; the fix is…
        rf"""\b(?:if|when|whenever|every time|keeps?|again|always)\b.{{5,200}}{_FIX}""",
        rf"""\b(?:if|when|whenever) (?:you (?:ever )?(?:see|get|hit) |.{{0,80}}\b(?:fails?|dies|crashes
        |errors out) with ).{{2,120}}[,:] ?{_SOFT}(?:{_IMPERATIVE}|re-?\w+|kill|export)""",
    ),
    habit=cue(
        rf"""{_OPENS}(?:don't|dont|do not) (?!(?:worry|know|think|care|see|get|understand|bother|mind|do|be|stop|like
        |have|need)\b)""",
        rf"{_OPENS}(?:stop \w+ing|quit \w+ing|avoid|prefer|use|stick (?:to|with)|no more|only use)\b{_CHOICE}",
        rf"^{_SOFT}no (?!(?:idea|worries|problem|thanks|luck|need|way|that|it|i|the|not|wait|change|rush|dice)\b)\S",
        rf"^{_SOFT}{_IMPERATIVE}.*(?:\binstead of|\brather than|, not|\bbefore (?:you )?(?:commit|push|merg)\w*)\b",
        r"""\bwe (?:only |don't |do not )?(?:use|write|keep|put|name|prefer|follow|indent)\b|\bi (?:prefer|told you
        |don't (?:want|like))\b""",
        rf"""^{_SOFT}(?:keep|put|name|prefix|write|wrap|format|sort|store|indent|make sure) (?:the |your |all |new )?
        (?:[\w-]+ ){{0,2}}[\w-]+s (?:in|under|with|short|small|as|next|by|are|alphabet\w+)\b""",
        r"""\b\w+s (?:should|go|belong) (?:be |not |in |under |use |have |live )
        |^[\w./ -]{2,30}, not [\w./ -]{2,30}[.!]*$""",
        rf"^{_SOFT}(?:reply|answer|respond) in\b",
        r"""^(?:[\w./-]+ ){1,4}(?:instead of|rather than) \w|\b(?:belongs? (?:in|under)|goes (?:in|into|under
        |through))\b
        |^(?:[\w-]+ ){1,3}should(?:n't| not)? \w+ (?!now)|\bi(?:'d| would) (?:rather|prefer)\b|\bwe (?:only
        |don't) \w""",
    ),
    general=cue(
        rf"""^{_SOFT}(?:(?:don't|dont|do not|only) \w+|avoid|prefer|stop \w+ing|(?:absolutely )?no(?: more)?)
        (?= )(?! {_PARTICULAR})""",
        rf"^(?!{_PARTICULAR})(?:[\w-]+ ){{0,2}}\w+s (?:should|must|are always|are never|go|belong)\b",
    ),
    fact=cue(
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
    ),
    transient=cue(
        r"""\b(?:fail\w*|broke\w*|crash\w*|still|down|wrong|slow|weird|bugs?|seems?|looks?|not working|too \w+
        |currently|now(?=\W*$)|red|mess\w*|ugly|typo|mistake|problem|flaky|stuck|blank|missing|errors?|hangs?|freezes
        |flickers?
        |jumps?|overlaps?|throws?|times out|takes|returns \d+|needs (?:fixing|work|a fix|updating|to be|some|more)
        |ready|done)\b"""
    ),
    task=cue(
        rf"""^{_SOFT}(?:go through|look (?:at|up|into)|summari[sz]e|compare|convert|turn|find|explain|scan|audit|triage
        |prepare|investigate|give me|show me) (?!.*\b(?:always|never|whenever|every time|before|from now on)\b)""",
        rf"""^{_SOFT}(?:(?:can|could|would) you (?:please )?|i need (?:you to )?|let's |help me )?(?:write|add|create
        |implement|build|make|fix|refactor|generate|draft|design|change|rewrite|extend)(?: me| up)? (?:an?|the|this
        |that|some|another|_x_|(?:unit )?tests for)\b""",
        rf"""^{_SOFT}(?:run|update|find|search|list|fix|check|remove|replace|delete|show|rename) (?:me )?(?:all|every
        |the)\b(?!.*\b(?:before|after|always|never)\b).* in (?:this|our|the whole) {_PROJECT}\W*$""",
        r", (?:please|can you|could you) \w+ (?:that|this|it)\W*$",
    ),
    points_back=cue(
        r"""^(?:it|that|this|they|these|those)(?: one)? (?:must|should|shall|has|have|needs?|is|are|can)\b
        (?! (?:\w+ ){1,3}(?:to|that) \w+ \w)""",
        r"""^(?:from now on,? )?(?:[\w']+,? ){1,3}(?:it|them|that|this|those|these|there|so)(?: (?:again|by hand
        |manually|directly|first|way|please|ever|from now on))*(?:, please)?[.!]*$""",
        r"""\b(?:this|that|the) (?:function|method|loop|button|variable|line|dialog|modal|spinner|value|result|field
        |one)s? (?:must|should|has to|needs)\b""",
    ),
    confirms=cue(
        rf"""^{_SOFT}(?:(?:a |one )?(?:new|house|hard|team|more) rule|for good|{_REMEMBER}(?: (?:please
        |for (?:the future|next time|later)|from now on|going forward))?|always
        |ever|every time|(?:that|this)(?:'s| is) (?:an? |the |our )?(?:\w+ )?(?:rule|policy|convention|final|decided
        |decision|permanent)[\w ]{{0,20}}|(?:(?:do (?:that|this|it)|(?:that|this) (?:goes|applies|holds)) )?
        (?:that |this )?(?:{_LASTING}))(?:,? please)?[.!:]*$"""
    ),
    reason=cue(
        r"""^(?:because|(?:the |main )?(?:reason|rationale)|why:|that way|otherwise|(?:the )?trade-?off|this (?:way
        |avoids|keeps))\b"""
    ),
    retraction=cue(
        r"""\b(?:(?:scratch|scrap|strike|disregard|ignore|forget|cancel) (?:that|what i (?:just )?said|(?:that|the
        |my) (?:last )?(?:rule|instruction|decision))|i take (?:that|it) back|just kidding|never ?mind (?:that|what i))
        (?=[,.!;:—]| -| about|$)"""
    ),
    everywhere=cue(_EVERYWHERE),
    chooses=cue(
        r"""\b(?:us(?:e|es|ing)|(?:go|going|went|stick|sticking) with|chose|chosen|picked|adopt\w*|prefer
        |(?:settled|decided|agreed) on|(?:switch|mov|migrat)\w+ (?:[\w-]+ ){0,6}?to
        |replac\w+ .{1,40}? with) (?:the |a |an |plain )?([\w`.@/+-]+)"""
    ),
    rejects=cue(
        r"""\b(?:instead of|rather than|in place of|no longer (?:use|using)|(?:stop|quit) using|(?:never|don't
        |do not) use|no more|decided against|(?:dropp?|ditch|retir|abandon|replac)(?:e|es|ing|ed)?|(?:mov|switch
        |migrat)\w+ (?:[\w-]+ ){0,4}?(?:away from|from|off(?: of)?)|, not|and not|(?:chose|chosen|pick\w*|prefer|with
        |use) \S+ (?:\S+ )?over|(?<=\w) not) (?:the |our |using |a |an )?([^,;:()]{1,40}?)(?= (?:to|for|with|in|because
        |since|as|and|but|so|from|on|any ?more|here|entirely|when|[—–-]+)\b|[,;:()]|[.!]*$|\. )"""
    ),
)
