"""How people state decisions in English, and name what they choose and reject."""

from dreamkit.transcripts.wording.english.phrases import BECAUSE, CHOICE, OPENS, SOFT, WE
from dreamkit.transcripts.wording.grammar import cue

DECISION = cue(
    # The outcome of the review is…; so Postgres it is
    r"""\b(?:(?:plan|call|choice) is final|(?:architecture|design) call[\w ]{0,20}|change of plans?):
    |\boutcome of .{3,40} (?:is|was)\b|\bwe(?:'ve)? changed our minds?[:,]|\bteam voted\b
    |^(?:(?:so|then|ok|okay|alright|fine),? )?(?!(?:t?here|what|so|as|how|where|that|yes|maybe)\b)[\w.+-]+ it is\b
    (?=[.!,]|$)""",
    rf"""\b(?:we(?:'re| are) (?:committing to|deprecating|switching to|locking in)|let's lock in
    |(?:^|i'm |i am )going with(?=.* (?:for|because|since) )){CHOICE}""",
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
    rf"""\b{WE} (?:decided|agreed|settled|opted|standardi[sz]\w+|landed)(?: [\w ]{{0,25}}?)? ?(?:to|on|that
    |against|for|not|we|:)(?!\w){CHOICE}""",
    r"\bwe(?:'ve| have)? (?:decided|agreed) (?!with\b)\w+ \w+",
    # Decision: …
    rf"""{OPENS}(?:(?:final|design|architecture|architectural|the|our|my|team) ){{0,2}}(?:decision|decided|verdict
    |final call|(?:it's |that's )?settled)(?: made| is made| taken| then| for \w+| on \w+| from [\w' ]{{1,25}})?
    (?: ?[:—–]| --? |(?<=settled),| (?:is|was)(?: to| that|:))""",
    rf"""^{SOFT}(?:decided|settled|agreed) (?:to|on|against)\b|\b(?:it's|it is|it was|it has been) (?:decided
    |agreed|settled)\b""",
    # We're going with Caddy
    rf"""\bwe(?:'re| are|'ll| will|'ve| have)? (?:going to )?(?:going|go|gone|sticking|stick|staying|stay
    |went)(?: ahead)? with
        {CHOICE}""",
    # We chose Rust over Go
    rf"""\b(?:{WE}|let's|let us) (?:chose|chosen|choos\w+|pick\w*|adopt\w*|go(?:ing)? (?:with|for)|stick with
    |standardi[sz]e on){CHOICE}.*\b{BECAUSE}""",
    # We'll use polling instead of sockets
    r"""\b(?:we(?:'ll| will|'re going to| are going to)|let's) (?:use|keep|store|host|move|switch|drop|split|serve
    |run)\b(?! (?:it|this|that|on)\b).*\b(?:because|since|instead of|rather than|over|so that)\b""",
    # We're moving from Heroku to Fly
    r"""\bwe(?:'re| are|'ve| have|'ll| will)? (?:switch|mov|migrat)\w+ (?:[\w-]+ ){0,4}?(?:from \S+ (?:\S+ ){0,2}to
    |off|away from|(?:over )?to .*\b(?:because|instead of|for good))\b""",
    # We're dropping lodash in favour of…
    r"""\bwe(?:'re| are|'ve| have|'ll| will)? (?:(?:dropp?|ditch|retir|abandon)\w* .*\b(?:for|in favou?r of|because
    |support)|replac\w+ .* with|adopting|no longer (?:use|using|support))\b""",
)
SETTLES = cue(
    r"""\b(?:decid\w+|decision|final|chose\w*|choice|settled|wins|plan|outcome|verdict|trade-?off|consensus
    |(?:will|going to) (?:be|use|stay|live|run)|(?:we|team|let's|i've)\b.{0,30}\b(?:us(?:e|ing)|keep|stay|stick
    |switch|mov
    |drop|pick|go|went|adopt|standardi[sz]|host|stor|support|doing|build|agree|revers|commit|ditch|replac
    |opt)\w*)\b"""
)
REASON = cue(
    r"""^(?:because|(?:the |main )?(?:reason|rationale)|why:|that way|otherwise|(?:the )?trade-?off|this (?:way
    |avoids|keeps))\b"""
)
CHOOSES = cue(
    r"""\b(?:us(?:e|es|ing)|(?:go|going|went|stick|sticking) with|chose|chosen|picked|adopt\w*|prefer
    |(?:settled|decided|agreed) on|(?:switch|mov|migrat)\w+ (?:[\w-]+ ){0,6}?to
    |replac\w+ .{1,40}? with) (?:the |a |an |plain )?([\w`.@/+-]+)"""
)
REJECTS = cue(
    r"""\b(?:instead of|rather than|in place of|no longer (?:use|using)|(?:stop|quit) using|(?:never|don't
    |do not) use|no more|decided against|(?:dropp?|ditch|retir|abandon|replac)(?:e|es|ing|ed)?|(?:mov|switch
    |migrat)\w+ (?:[\w-]+ ){0,4}?(?:away from|from|off(?: of)?)|, not|and not|(?:chose|chosen|pick\w*|prefer|with
    |use) \S+ (?:\S+ )?over|(?<=\w) not) (?:the |our |using |a |an )?([^,;:()]{1,40}?)(?= (?:to|for|with|in|because
    |since|as|and|but|so|from|on|any ?more|here|entirely|when|[—–-]+)\b|[,;:()]|[.!]*$|\. )"""
)
