"""General signs of junk and of a lasting fact, which the junk model weighs beside a sentence's vector."""

import math
import re

from dreamkit.language.words import content_words, word_set

_PATTERNS = {
    "scheduled": r"heartbeat|\bcron|\bpoll|\bping|schedul|periodic|\bcheck|\btick\b|watchdog|monitor|\bsync|\bjob\b"
    r"|keep-?alive|心跳|定时|轮询|巡检|检查|例行|同步|自检|任务",
    "uneventful": r"\bnothing\b|\bno (?:\w+ ){0,2}(?:new|changes?|updates?|errors?|issues?|action|activity|alerts?)\b"
    r"|(?<![\d.:])\b0 \w|\bok\b|success|\bnormal|nominal|healthy|all (?:good|clear|quiet)|\bidle\b|\bempty\b"
    r"|正常|暂无|无(?:新|异常|变|更新|需|待)|没有(?:新|需要|异常)|未发现|成功|(?<!\d)0 ?[条个项]",
    "finished": r"\b(?:ran|completed?|finished|executed|triggered|fired|passed|returned|received|done)\b"
    r"|完成|完毕|已(?:执行|运行|触发|发送)|返回",
    "momentary": r"right now|at the moment|\b(?:a|one|few) (?:moment|minute|sec|second|bit)s?\b|\bjust\b|about to\b"
    r"|\bbrb\b|in progress|hold on|\bnow\b|\bstill\b|马上|稍[等候后]|一下|一会|刚|此刻|现在|还在",
    "ongoing": r"\b(?:is|are|am|currently) (?:\w+ly )?\w+ing\b|^\w+ing\b|正在|中$",
    "waiting": r"\bwaiting\b|\bloading\b|\btyping\b|\bretry|等待|加载|正在输入",
    "courtesy": r"\b(?:hi|hello|hey|thank\w*|bye|goodbye|sorry|apolog\w+|greet\w*|welcome|ok|okay|sure|yes|yep"
    r"|great|cool"
    r"|good (?:morning|night|evening|afternoon)|acknowledg\w+|got it|sounds?)\b|你好|您好|谢|再见|好的|收到|嗯"
    r"|哈哈|抱歉|晚安",
    "narration": r"\b(?:said|asked|replied|answered|responded|mentioned|conversation|chat|question|discussed)\b"
    r"|说了|问了|回答|回复|提到|表示|对话|聊",
    "assistant": r"\b(?:assistant|ai|bot|agent|language model)\b|助手|助理|机器人|模型",
    "persona": r"^\W*(?:system\W+(?:prompt\W+)?)?you(?: are|'re)\b|\bhelpful\b|\bas an ai\b|你是一"
    r"|作为.{0,4}(?:ai|助手)",
    "indefinite": r"\b(?:some(?:thing|one|where|time|how|day)?|stuff|things?|certain|various|several|whatever"
    r"|maybe|might)\b"
    r"|一些|有些|某|东西|事情|什么|可能|有点|情况",
    "structured": r"[{\[]\s*[\"'\]}]|\"\s*:|\w=\S|</?\w+>",
    "logged": r"\d\d:\d\d:\d\d|\dt\d\d:|\d ?ms\b|\b(?:exit code|stdout|stderr|traceback|info|warn|debug|http)\b"
    r"|耗时|退出码",
    "identifier": r"[_ -]id\b|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{5,}\b|\d{9}",
    "rule": r"\b(?:must|never|always|should|only|unless|don't|do not|avoid|prefers?|requires?|needs?|instead)\b"
    r"|必须|不要|禁止|一律|不能|只|需要|应该|统一|不得",
    "recurring": r"\b(?:every|each|daily|weekly|monthly|nightly|usually|whenever|\w+days)\b|每[天周月年次晚]"
    r"|通常|总是|习惯",
    "reasoned": r"\b(?:because|so|since|means?|caused?|when|if|otherwise|but|after|before|until)\b"
    r"|因为|所以|否则|导致|如果|表示|代表|时[，要会]|但",
    "present": r"\b(?:runs|uses|sends|returns|takes|lives|holds|works|goes|has|owns|likes|loves|wants)\b",
    "dated": r"\b(?:20\d\d(?!-)|january|february|march|april|june|july|august|september|october|november"
    r"|december|years?"
    r"|months?|weeks?)\b|[年月]",
    "exclaimed": r"[!?！？]\W*$|[吗呀啦吧呢哦]\W*$",
    "addressed": r"\b(?:you|your|me|i|i'll|let's|that|that's|it)\b|[你您我]",
    "numbered": r"\d",
    "marked up": r"`|\*\*|\]\(",
    "labelled": r"^[^:：]{2,30}[:：]",
}
_CUES = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}
# One such word marks a short text, but turns up by chance in a long one.
_DILUTED = word_set("scheduled uneventful finished momentary ongoing waiting courtesy narration assistant indefinite")
_SHORT = 7
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]|[a-z][A-Z]")
# Words that say nothing about any subject. A text made of these alone has nothing to remember.
_GENERIC = word_set(
    """some something someone somewhere sometime stuff thing things certain various several few many other others any
    anything nothing everything all more much lot bit kind sort way ways matter topic topics issue issues problem
    problems question questions answer answered idea ideas plan plans option options change changes changed update
    updates detail details information info item items task tasks point general usual different specific particular
    important interesting good great fine nice okay ok yes no not maybe may might could should can possibly probably
    later soon now today recently again still already currently said say says asked ask told tell mentioned replied
    responded discussed talked shared made make get got go going done want wants wanted need needs like likes think
    thinking look looking try trying help helped happened thanks thank please hello hi hey bye sorry sure right well
    assistant agent customer client conversation chat message response request moment minute let know see back out one
    how if sounds that's i'll let's
    一些 有些 某 某些 某个 东西 事 事情 什么 问题 情况 内容 想法 方面 地方 计划 打算 可能 也许 大概 以后 之后 现在
    刚才 一下
    有点 一点 比较 好 好的 行 可以 没有 没 不 嗯 谢谢 你好 您好 再见 说 问 提 提到 表示 回答 回复 讨论 进行 做 想
    想要 需要 喜欢
    觉得 知道 看 看看 处理 帮助 助手 客户 客服 对话 消息 相关 其他 一定 重要 再 点 些 这个 那个 这样 正在 已 已经 请
    您"""
)
NAMES = (*_PATTERNS, "named", "length", "specific words", "dense", "no specific word", "generic share", "symbols")
_READ = 600


def cues(text: str) -> list[float]:
    """One number for each of `NAMES`."""
    text = text[:_READ]
    lowered = text.lower().replace("’", "'")
    words = content_words(text)
    specific = sum(word not in _GENERIC for word in words)
    brevity = _SHORT / max(len(words), _SHORT)
    symbols = sum(not (character.isalpha() or character.isspace()) for character in text)
    return [
        *((brevity if name in _DILUTED else 1.0) if cue.search(lowered) else 0.0 for name, cue in _CUES.items()),
        float(_NAME.search(text) is not None),
        math.log1p(len(words)),
        math.log1p(specific),
        min(max(specific - 8, 0) / 6, 3),
        float(specific == 0),
        1 - specific / max(len(words), 1),
        3 * symbols / max(len(text), 1),
    ]
