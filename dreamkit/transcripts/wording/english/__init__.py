"""How people state rules, decisions and facts in English."""

from dreamkit.transcripts.wording.english import asides, decisions, facts, phrases, rules
from dreamkit.transcripts.wording.grammar import Grammar, cue

ENGLISH = Grammar(
    filler=asides.FILLER,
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
    sweeping=rules.SWEEPING,
    unmeant=asides.UNMEANT,
    passing=asides.PASSING,
    lasting=cue(phrases.LASTING),
    order=rules.ORDER,
    rule=rules.RULE,
    requirement=rules.REQUIREMENT,
    decision=decisions.DECISION,
    settles=decisions.SETTLES,
    remember=facts.ASKS_TO_REMEMBER,
    gotcha=facts.GOTCHA,
    habit=rules.HABIT,
    general=rules.GENERAL,
    fact=facts.FACT,
    transient=facts.TRANSIENT,
    task=asides.TASK,
    points_back=asides.POINTS_BACK,
    confirms=rules.CONFIRMS,
    reason=decisions.REASON,
    retraction=asides.RETRACTION,
    everywhere=cue(phrases.EVERYWHERE),
    chooses=decisions.CHOOSES,
    rejects=decisions.REJECTS,
)
