"""Pieces of pattern from which the English cues are built."""

SOFT = r"(?:(?:and|but|so|also|then|just|please|pls|plz|now|ok|okay|seriously|oh|let's|lets) ){0,3}"
OPENS = rf"(?:^|[,;:(—–] ?| --? ){SOFT}"
# After "always" or "never", these begin a remark with its subject left out: "never seen that", "always the same".
_NOT_A_COMMAND = r"""(?:\w*[^e\W]ed|\w{2,}[^aius\W]s|\w{3,}ing|agreed|is|was|has|had|been|did|done|seen|saw|heard|knew
    |known|thought|got|gotten|made|ran|came|went|said|told|felt|found|took|understood|met|meant|gave|wrote|written
    |broke|mind|again|before|once|ever|the|a|an|my|so|too|very|on|in|at|with|when|enough|more|one|something|good|nice
    |great|happy|glad|fun|better|best|true|false|null|empty|zero|green|red|late|slow|fine|would|could|gonna|know
    |say never|anymore|run into|fails|forgot)\b"""
VERB = rf"(?:ever,? )?(?!{_NOT_A_COMMAND})[a-z]{{2,}}|embed\b"
EXPERIENCE = (
    r"(?:get|see|hit|have (?!to)|end|seem|forget|run (?:into|out)|wonder|talk|figure|find|receive|reach|lose)\b"
)
IMPERATIVE = r"""(?:use|run|keep|put|write|add|make|ask|check|update|prefix|name|wrap|log|test|include|prefer|avoid
    |store|pin|format|lint|squash|sign|rebase|branch|open|create|bump|call|tell|show|give|reply|answer|respond|stick
    |leave|go|place|send|return|validate|document|mention|link|tag|treat|default|import|pass|set|start|end|regenerate
    |rebuild|restart|clear|commit|push|deploy|sort|escape|follow|target|skip|stop|let|get|take|read|mock|raise|throw
    |handle|express|spell|indent|route|load|build|install|generate|verify|confirm|wait|back|record|note|explain|list
    |attach|increment|strip|mirror|remove|delete|mark|label|notify|ping|post|file|save|convert|quote|cite|stay|be|do
    |edit|touch|change|merge|update|rerun|double-check|review|limit|split|define|declare|wrap|prefix|clean|close
    |don't|dont|never|always)\b"""
MODAL = r"(?:must|should|shall|ha(?:ve|s) to|needs? to|(?:is|are) to|ought to|gotta)"
WE = r"""(?:we|i|the team|team|everyone)(?:'ve|'re|'ll|'m| have| has| are| am| will)?(?: (?:all|just|finally|also|now
    |already))?"""
PROJECT = r"(?:projects?|repos?|repositor(?:y|ies)|codebases?|code base|team|monorepo)"
BECAUSE = (
    r"(?:because|since|instead of|rather than|over|not|so that|so we|as the|as our|for (?!now|this|a |today)|due to)\b"
)
CHOICE = (
    r"(?! (?:option|plan|approach|number|your|that|this|it|the (?:first|second|third|last|other|former|latter|same))\b)"
)
EVERYWHERE = rf"""\b(?:(?:all|every|any|each)(?: of)?(?: my| our| the| other| future)? (?:projects?|repos?
    |repositor\w+|codebases?)|across (?:all )?(?:my |our )?{PROJECT}|(?:whatever|whichever|no matter (?:which|what
    |the)|regardless of(?: the)?) {PROJECT}|not (?:just|only) (?:in |for )?this (?:one|{PROJECT})
    |global (?:preference|rule)|everywhere (?:i|we) work|cross-project)\b"""
LASTING = rf"""\b(?:from (?:now|here|today|tomorrow|this point|next \w+|\w+day) (?:on|forward|onwards?)
    |(?:going|moving) forwards?(?! with| in\b)|in (?:the )?future|hence ?forth|as a (?:general )?(?:rule
    |convention)(?! of thumb)|at all times
    |(?:no|without) exceptions?|by convention|(?:starting|as of|effective) (?:from )?(?:now|today|tomorrow|immediately
    |next \w+|\w+day)|for (?:all|any) future|(?:in|for|on|across|throughout) (?:this|our|the whole
    |the entire) {PROJECT}|around here|next time|no matter what|(?:every|each) (?:single )?time(?=[.!]*$)
    |for the (?:long term|future(?=[:,]))|(?:all|any|in) (?:future|later) (?:work|sessions)|ever again
    |any ?more(?=[,.!]|$)|permanently
    |as standard|by default|in general|until further notice|as always|as a matter of \w+|from here on out
    |(?:in|for|across) (?:all|every|any) (?:\w+ )?(?:modules?|packages?|services?|code)|wherever possible
    |across the board|now or ever|for good(?=[.!]*$)
    |from (?:today|tomorrow)(?=,)|(?:applies|goes) (?:to|for) (?:everything|all future \w+)|in every (?:reply|answer
    |response)|(?:for|in) (?:all|any) new \w+|full stop|, ever(?=[.!]*$))|{EVERYWHERE}"""
NAMED_RULE = r"""(?:(?:a|one|new|house|team|project|ground|golden|hard|standing|general|the|our|my|another|firm|strict
    |few|some|repo|style|coding|naming|important|personal|global) ){0,3}(?:rules?|conventions?|polic(?:y|ies)
    |guidelines?|preferences?|standards?|instructions? for the future|(?<=standing )(?:instructions?|orders?|requests?))
    (?: of thumb)?(?: (?:here|for|in|on|of|going|from|to|that) ?[\w' ]{0,30}?)?(?: ?[:—–]| --? | is(?! (?:too|not|in
    |wrong|over|next|on|at|\w+ed)\b)| are:|(?<=new rule),)"""
REMEMBER = r"""(?:remember(?! (?:when|how|what|where|why|who|me|that time|the time|last|yesterday|seeing|if)\b)
    |(?:keep|bear) in mind(?! (?:that )?i\b)|(?:don't|do not|never) forget|for (?:future \w+|the future|next time)
    |note to self
    |make a note|note this down|(?:worth|(?:something|things?|important) to) remember(?:ing| is)?
    |so you know for next time|note (?:this )?for (?:later|the future|next time|future \w+)|(?:save|commit
    |add) (?:this )?to (?:your )?memory|memori[sz]e|write this down|(?:worth knowing|(?:good|important) to know(?=:)
    |(?:just )?so you know(?= for))(?: for (?:next time|the future|later))?)(?: this| that)?\b"""
SAID_BEFORE = r"""\b(?:i(?:'ve| have)? (?:already )?(?:told|asked|reminded) you|i keep (?:telling|asking|saying
    |having to)
    |how many times|for the \w+ time(?=[,:])|i(?:'ve| have) said (?:this|it|that)|(?:don't|not) make me repeat)\b"""
FIX = (
    r"\b(?:(?:the )?(?:fix|workaround|cure|solution)(?: is| was|:)|fixed (?:it )?by) (?!(?:not|wrong|still|in|too)\b)\S"
)
PARTICULAR = r"(?:the|this|that|these|those|it|them|an?|anything|your|my|me|here|there|yet|now|so)\b"
