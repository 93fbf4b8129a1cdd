"""How people lay down rules and voice preferences in English."""

from dreamkit.transcripts.wording.english.phrases import (
    CHOICE,
    EXPERIENCE,
    IMPERATIVE,
    LASTING,
    MODAL,
    NAMED_RULE,
    OPENS,
    PARTICULAR,
    REMEMBER,
    SAID_BEFORE,
    SOFT,
    VERB,
)
from dreamkit.transcripts.wording.grammar import cue

SWEEPING = cue(
    # "The site always changes" tells of a habit, and sets no rule.
    r"(?:\b(?:is|are|be|we|you|to|can|should|and|but|please)|[,;:]|^) ?\b(?:always|never)\b(?!-)",
    r"""\b(?:ever|everywhere|anywhere|must|mustn't|shall|every|each|rules?|conventions?|policy|standard
    |allow(?:ed)?|permitted|acceptable|required?|mandatory|nobody|refrain|period)\b(?!-)""",
    rf"""{OPENS}(?:all|any|anything|everything) |\b(?:in|for|on|\w+ing) (?:all|any)\b|^when (?:\w+ing|in doubt)
    |\bmay not\b""",
)
ORDER = cue(
    rf"{OPENS}(?:only |no (?!idea|one|worries|problem)\w|let's |{IMPERATIVE})",
    rf"(?:{LASTING}),? {SOFT}(?:only |no |let's |all |every |we (?!have|are|need|\w+ed )\w|{IMPERATIVE})",
    rf"\b{MODAL}\b|\b(?:i want|i'd like|i prefer|i like|i expect|i need you)\b",
    r"""\bwe(?:'ll| will)? (?:only |don't |do not |all )?(?:use|write|keep|put|name|prefer|follow|run|deploy|store
    |pin|squash|do)\b|\bwe (?:only|don't|do not) (?!know|have|need|see|get)\w""",
    r"\bit(?:'s|s| is) [\w.-]+,? not \w",
    rf"^(?:{LASTING}),? (?:[\w-]+ ){{1,4}}(?:uses?|go(?:es)?|gets?|stays?|comes?|runs?|starts?|requires?|only)\b",
    r"\b(?:go(?:es)? (?:in|into|under|through|to)|belongs? in|lives? in|gets? an?|needs? an?)\b",
)
RULE = cue(
    # Never commit to main
    rf"{OPENS}(?:always|never|(?:don't|dont|do not) ever),? (?:{VERB})(?!.*\bbefore[.!]*$)",
    # Use pnpm and never npm
    rf"^{SOFT}(?:{IMPERATIVE}).* (?:and|but) (?:always|never) (?:{VERB})",
    # Make sure you always…
    rf"""\b(?:make sure|be sure|ensure|try|remember|want you|need you|like you|expect you|appreciate it if you
    |(?:can|could|would) you)
    (?: that)?(?: to| you| we| please)? (?:always|never) (?:{VERB})""",
    # You must never…
    rf"""\b(?:you|we)(?:'re| are)? (?:{MODAL}|may|can|to) (?:always|never)\b(?<!can always)
    (?! (?:have \w+(?:ed|en)|tell|remember|be sure)\b)""",
    r"\b(?:you|we) (?:can't|cannot|mustn't|shouldn't|don't) ever (?!get|see|seem|know)\w",
    r"^(?:from now on|going forward),? (?!(?:i|i'm|i'll|it|it's|that|this|the|with|things)\b)\w+ \w",
    # We always squash
    rf"{OPENS}(?:(?:here|{LASTING}) )?we (?:always|never) (?!{EXPERIENCE})(?:{VERB})",
    # I never want…
    r"\bi (?:always|never) (?:want|prefer|expect)\b|\bi (?:don't|do not) ever want\b",
    r"\bi (?:(?:really|strongly|generally|much|usually) )?prefer (?!(?:the|this|that|your|it|option)\b)",
    # House rule: …
    rf"{OPENS}{NAMED_RULE}",
    r"""\b(?:our|team|company|house) (?:policy|rule|convention) (?:that|not to|to)\b|\b(?:standing|hard|permanent
    |firm) (?:rule
    |instruction)\b""",
    # When you query it, always sample
    rf"^{SOFT}(?:when|if|while|before|after|for) (?!i\b).{{3,80}} (?:always|never) (?:{VERB})",
    # It is essential that we never…
    r"\b(?:essential|important|crucial|vital|critical|imperative) (?:that|to)\b.{0,40}\b(?:always|never)\b",
    rf"^{SOFT}(?:only ever|default to|(?:ask|check with|tell|consult) me (?:first )?before)\b",
    # After each deploy check the logs
    rf"^{SOFT}(?:before|after) (?:every|each|any) [\w -]{{2,30}} {IMPERATIVE}",
    r"""\b(?:under no circumstances?|on no account|make it a (?:habit|rule)|get in(?:to)? the habit
    |non-negotiable)\b""",
    r"""\b(?:nobody|no one) (?:should|may|is allowed|ever)\b|\byou(?:'re| are) (?:not|never) (?:allowed|permitted
    |to)\b|\bthe only \w+ allowed to\b|\bonly ever (?:\w+s|be)\b""",
    # Wildcard imports are banned
    r"""\b(?:is|are) (?:strictly |now )?(?:banned|forbidden|prohibited|off[ -]limits|mandatory|a must|a hard rule
    |a no-go|a no-no|never allowed)\b|\w+s (?:aren't|are not) (?:allowed|permitted)(?! to)""",
    # Whenever you add a route, update the map
    rf"""{OPENS}(?:whenever|every time|each time|any ?time|(?:before|after) (?:every|each|any)|when (?:you )?
    (?:writ|add|creat|touch|chang|edit|mak|open|nam|commit)\w* (?:an?|any|new|\w+s)\b).{{3,120}}?(?:, ?{SOFT}
    (?:{IMPERATIVE}|re-?\w+|you {MODAL})| (?:please|make sure|always|also|remember to|be sure) )""",
    rf"""{OPENS}(?:whenever|every time|each time|any ?time) you \w+ [^,]{{3,80}} (?:run|update|add|bump
    |regenerate) (?:the|an?|_x_|\w+ )""",
    # Run the linter before every commit
    rf"""^{SOFT}(?:i (?:want|need) you to )?{IMPERATIVE}(?!.* (?:that|which|so|where) ).{{3,150}}\b(?:(?:whenever
    |every time|each time
    |any ?time) (?:you|we|an?)\b|(?:before|after|with|for|on|in) (?:every|each|any) (?:new \w+|commit|push|pr
    |pull request|merge|release|deploy\w*|change|edit|migration|\w+ you (?:touch|add|write|change|create)))\b""",
    # Don't push without asking
    rf"""^{SOFT}(?:don't|do not|dont) .{{3,150}}\b(?:ever|again|without (?:asking|checking with|my|approval
    |permission)|unless i)\b""",
    # Stop adding headers, I've told you twice
    rf"""{SAID_BEFORE}.{{0,40}}[,:—] ?(?!(?:it|that|this|i)\b)[\w']+ \w+
    |^{SOFT}(?:stop \w+ing|no \w|{IMPERATIVE}).*{SAID_BEFORE}""",
    # We don't mock the database here
    r"""^we (?:(?:only|don't|do not) (?!have|need|know|see|get|want)\w+|use|write|prefer) .{2,50} here\b
    |\bthe way we (?:work|do things)\b|\b(?:it's|it is) our (?:policy|convention|rule) to\b|\bstandard practice to\b
    |\b(?:it's|it is) never (?:ok|okay|acceptable) to\b""",
    # Write all commit messages in English
    rf"""^{SOFT}(?:write|put|keep|prefix|name|document|store|sign) (?:all|every) (?!the|of|th[eo]se)
    (?!.*\b(?:this|that)\b)""",
    r"""\bmake a habit|\bwhatever you do, |\b(?:hard|strict|firm) (?:[\w-]+ )?(?:requirement|policy)\b
    |\bour (?:style guide|conventions?|standards?|policy) (?:requires?|forbids?)""",
    r"\b(?:prefer|rather|agree|(?:can|could) we)(?: that)?(?: you| we| please)? (?:always|never) \w",
    r"^(?:generally|as a rule),? (?:i (?:want|prefer|like)|we |prefer|use|keep|avoid|don't)",
    rf"^{SOFT}(?:ask|check|confirm)(?: me| first){{0,2}} before \w+ing\b|^before you \w+ anything, ",
    r", (?:that|this)(?:'s| is) (?:an?|the|our) (?:\w+ )?(?:rule|policy|convention|standard)\b",
    # Use double quotes, always
    rf"^{SOFT}{IMPERATIVE}.{{3,150}}, (?:always|ever|never \w+.*)[.!]*$",
)
REQUIREMENT = cue(
    # Inline styles are not allowed
    rf"\b\w+s are not (?:allowed|permitted)\b|\b{MODAL} .{{3,60}} (?:before|after|for|on|with) (?:every|each)\b",
    # Nothing ships without a flag
    r"""^(?:nothing|no \w+) .{3,50} without\b|^only .{3,40} (?:may|can|is allowed to) |\bi (?:expect|want) (?:every
    |all|each)\b""",
    # The API must never…
    rf"""\b(?<!\bi )(?:{MODAL} (?:always|never)|(?:always|never) {MODAL}|must(?: not|n't)|may never)\b
    (?! have (?:been|\w+ed))""",
    # Every migration needs a rollback
    rf"""{OPENS}(?:all|every|each|any|new|no) (?!tests? should pass|of (?:this|that|them))[^,]{{2,70}} (?:{MODAL}
    |needs?|requires?|gets|go(?:es)? (?:in|through|under))\b(?! be (?:fine|ok|green|good|fixed|passing|working))""",
    # Queries must be parameterised
    rf"""{OPENS}(?!(?:the|this|that|these|those|it|there|something|you|i|we|he|she|they|my|your)\b)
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
)
HABIT = cue(
    rf"""{OPENS}(?:don't|dont|do not) (?!(?:worry|know|think|care|see|get|understand|bother|mind|do|be|stop|like
    |have|need)\b)""",
    rf"{OPENS}(?:stop \w+ing|quit \w+ing|avoid|prefer|use|stick (?:to|with)|no more|only use)\b{CHOICE}",
    rf"^{SOFT}no (?!(?:idea|worries|problem|thanks|luck|need|way|that|it|i|the|not|wait|change|rush|dice)\b)\S",
    rf"^{SOFT}{IMPERATIVE}.*(?:\binstead of|\brather than|, not|\bbefore (?:you )?(?:commit|push|merg)\w*)\b",
    r"""\bwe (?:only |don't |do not )?(?:use|write|keep|put|name|prefer|follow|indent)\b|\bi (?:prefer|told you
    |don't (?:want|like))\b""",
    rf"""^{SOFT}(?:keep|put|name|prefix|write|wrap|format|sort|store|indent|make sure) (?:the |your |all |new )?
    (?:[\w-]+ ){{0,2}}[\w-]+s (?:in|under|with|short|small|as|next|by|are|alphabet\w+)\b""",
    r"""\b\w+s (?:should|go|belong) (?:be |not |in |under |use |have |live )
    |^[\w./ -]{2,30}, not [\w./ -]{2,30}[.!]*$""",
    rf"^{SOFT}(?:reply|answer|respond) in\b",
    r"""^(?:[\w./-]+ ){1,4}(?:instead of|rather than) \w|\b(?:belongs? (?:in|under)|goes (?:in|into|under
    |through))\b
    |^(?:[\w-]+ ){1,3}should(?:n't| not)? \w+ (?!now)|\bi(?:'d| would) (?:rather|prefer)\b|\bwe (?:only
    |don't) \w""",
)
GENERAL = cue(
    rf"""^{SOFT}(?:(?:don't|dont|do not|only) \w+|avoid|prefer|stop \w+ing|(?:absolutely )?no(?: more)?)
    (?= )(?! {PARTICULAR})""",
    rf"^(?!{PARTICULAR})(?:[\w-]+ ){{0,2}}\w+s (?:should|must|are always|are never|go|belong)\b",
)
CONFIRMS = cue(
    rf"""^{SOFT}(?:(?:a |one )?(?:new|house|hard|team|more) rule|for good|{REMEMBER}(?: (?:please
    |for (?:the future|next time|later)|from now on|going forward))?|always
    |ever|every time|(?:that|this)(?:'s| is) (?:an? |the |our )?(?:\w+ )?(?:rule|policy|convention|final|decided
    |decision|permanent)[\w ]{{0,20}}|(?:(?:do (?:that|this|it)|(?:that|this) (?:goes|applies|holds)) )?
    (?:that |this )?(?:{LASTING}))(?:,? please)?[.!:]*$"""
)
