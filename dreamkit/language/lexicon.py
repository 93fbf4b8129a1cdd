"""Closed classes of words that change what a sentence claims. General English and Chinese, in lower case."""

from dreamkit.language.words import word_set

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
PERIODS = word_set(
    """second minute hour day week fortnight month quarter year decade hourly daily nightly weekly biweekly fortnightly
    monthly bimonthly quarterly yearly annual annually biannual biennial"""
)
TIMES = (
    PERIODS
    | word_set(
        """monday tuesday wednesday thursday friday saturday sunday weekday weekend morning afternoon evening night noon
    midnight spring summer autumn fall winter am pm today tonight tomorrow yesterday ago next last early late
    周一 周二 周三 周四 周五 周六 周日 周末 工作日 早上 上午 中午 下午 晚上 白天 夜间 春天 夏天 秋天 冬天 春季 夏季
    秋季 冬季"""
    )
    | frozenset(MONTHS)
)
UNITS = word_set(
    """mile kilometre kilometer km metre meter foot feet inch yard cm mm acre hectare pound lb kilo kilogram kg gram
    ounce oz stone ton tonne mg mcg litre liter ml gallon pint cup teaspoon tablespoon bit byte watt volt amp"""
)
LABELS = word_set("format directory degree file command script flag variable package module")
"""Nouns that only say what kind of thing a name or an identifier is."""
OCCASIONS = word_set(
    """weekday weekend workday holiday spring summer autumn winter morning afternoon evening night left right indoor
    outdoor minimum maximum read write upload download inbound outbound adult child work home staging production
    development test 工作日 周末 夏天 冬天 夏季 冬季 早上 晚上 白天 夜间 左眼 右眼 最小 最大 测试 生产"""
)
"""Each selects a case, so two values that differ in one of these too can both hold."""
RELATIVES = word_set(
    """mother father mom mum dad parent sister brother sibling son daughter child kid wife husband spouse partner
    girlfriend boyfriend fiance fiancee ex aunt uncle niece nephew cousin grandmother grandfather grandma grandpa
    grandson granddaughter stepmother stepfather friend colleague coworker boss manager neighbor neighbour roommate
    妈妈 爸爸 母亲 父亲 姐姐 妹妹 哥哥 弟弟 儿子 女儿 妻子 丈夫 老婆 老公 爷爷 奶奶 外公 外婆 同事 朋友"""
)
NEGATIONS = word_set(
    """not no never none nothing nobody nowhere neither nor without non
    不 没 没有 别 不要 不能 不会 不再 不用 无 非 未 勿 禁止 从不 从来不 绝不 不必 不可 不是
    nunca jamás sin não nem sem pas jamais sans nicht kein keine keinen nie ohne mai senza niet geen nooit не нет"""
)
REFUSALS = word_set(
    """dislike hate avoid refuse reject decline ban forbid forbidden prohibit disable disallow deny block lack fail skip
    against unable unhappy optional off 讨厌 避免 拒绝 关闭 反感"""
)
CHANGES = word_set(
    """now longer anymore instead switched switching changed moved migrated replaced upgraded downgraded renamed raised
    lowered increased decreased reduced extended shortened postponed delayed rescheduled cancelled canceled quit stopped
    left dropped removed deleted retired deprecated discontinued sold resigned ended became again new since currently
    nowadays promoted transferred relocated updated fixed resolved abandoned resumed these reverted gave took
    现在 已 已经 改 改为 改成 改到 改用 换 换成 换到 不再 搬 搬到 迁移 迁到 升级 取消 停 停用 下线 离职 辞职 调整
    推迟 延期 提高 缩短 放弃 再
    目前 涨 新 ahora ya agora maintenant plus jetzt mehr теперь больше"""
)
HEDGES = word_set(
    """may might maybe perhaps possibly probably likely unlikely could would seem apparently supposed supposedly
    allegedly reportedly suspect think believe guess unsure unconfirmed almost nearly roughly approximately around
    sometimes occasionally rarely seldom often usually mostly partly hardly barely little slightly somewhat tend
    temporarily 可能 也许 大概 或许 似乎 偶尔 有时 通常 经常"""
)
INTENTS = word_set(
    """want wish hope plan intend aim goal dream consider try attempt pretend claim say said tell told ask joke imagine
    expect propose suggest offer promise apply wonder aspiring according 想 打算 计划 希望 准备 考虑"""
)
PAST_STATES = word_set(
    "former formerly previously once earlier originally initially until till ex used 以前 曾经 曾 原来"
)
CONDITIONS = word_set(
    "if unless when whenever while except only provided assuming pending whether but though although however"
)
QUANTIFIERS = word_set(
    "only some few several many most least more less fewer both either half twice other another exactly just sole"
)
UNIVERSALS = word_set("all every always any everyone everything everywhere")
DUTIES = word_set("must should can shall")
MARKERS = word_set(
    """from to by over than before after if unless when whenever while until without against under above below into onto
    or not no because for between except through via per behind inside outside then"""
)
"""Small words that give the words after them a role, as in "from A to B"."""
MANY_VALUED = word_set(
    """like love enjoy dislike hate speak know play own visit allergic allergy interested want learn read watch support
    accept allow contain include offer sell attend join member collect grow avoid ask buy bought went met won apply add
    fix take good bad also 喜欢 爱 会 想 想要 去过 过敏 支持 有 讨厌 熟悉 擅长 感兴趣 参加 加入 看过 含 卖"""
)
"""Relations that hold for several things at once, so that a second value is no contradiction."""
SINGLE_VALUED = word_set(
    """favorite favourite preferred prefer default primary main current sole only live based located headquartered name
    age old address phone email employer work lead head owner maintainer version port limit maximum minimum cap
    target deadline due price cost rate budget salary weight weigh status host run written pinned set
    最 默认 主要 主力 住 住在 总部 负责人 版本 端口 上限 目标 截止 预算 是"""
)
ATTRIBUTES = (
    word_set("live based move relocate headquartered 住 住在 搬 搬到 定居 家在"),
    word_set("work employer employed join job hired 工作 上班 入职 任职 就职 跳槽"),
    word_set("prefer preferred favorite 偏好 首选"),
    word_set("drive 开"),
    word_set("report manager boss 汇报 领导"),
)
"""Ways of naming something that a person or project has one of at a time."""
RECENCY = word_set("recently just started 最近 刚 刚刚")
PLAIN_ADJECTIVES = word_set(
    """small large big tiny huge long short tall new young good great full red blue green black white grey gray brown
    yellow daily weekly monthly yearly annual local private public personal senior junior severe mild chronic online
    mutual formal paid free electric heated upright vintage modern double single second own younger elder teenage
    adult baby twin lower upper left right pink purple orange navy silver gold burgundy beige"""
)
"""They describe a thing without making it another, as "toy" or "former" would."""
FALSIFIERS = word_set(
    """toy fake mock model stuffed plastic imaginary fictional virtual fantasy artificial pretend potential prospective
    future aspiring possible suspected alleged failed cancelled broken dead late lost stolen expired assistant deputy
    vice trainee student apprentice acting honorary step half god foster ex former sea guinea air hot video doll rocking
    paper water scale miniature replica plush teddy lego inflatable cardboard wooden rubber chocolate tree bird sand
    snow dummy practice trial near would-be wannabe"""
)
"""A "toy gun" is no gun, and an "assistant manager" no manager."""
IRREGULAR_PASTS = word_set(
    """was were had did went gave took made got bought sold ran wrote spoke drove ate drank taught thought brought came
    became began left met paid said saw sent spent told won lost built chose felt found kept knew led flew grew held
    broke fell swam sang slept wore lent rode drew threw stood understood underwent caught fought
    sought stole forgot heard meant woke rang sank shot struck"""
)
SAME_IN_THE_PAST = word_set("read put set cut quit let hit cost shut split hurt")
VERBS = word_set(
    """is was has had does did can cannot will would like love enjoy dislike hate prefer want need hope plan aim intend
    live work own use drive eat drink speak play read write take keep go run teach study learn know think believe feel
    find get give make pay wake sleep smoke attend visit travel avoid buy sell cook bake collect grow watch listen wear
    suffer struggle volunteer manage lead mentor report send call ask meditate practice practise swim cycle walk ride
    fly hold carry support subscribe belong spend save weigh value appreciate admire care tend decide choose move switch
    start stop quit finish join leave book pack stay train coach host miss try express mention encourage adopt receive
    earn rent shop code build develop maintain update draft edit review track follow refuse consider look search
    acknowledge agree thank congratulate praise highlight comment identify share state describe discuss explain note
    store put set add remove delete install commit push merge deploy test answer respond reply format indent log
    accept include come contain offer cause cost charge deliver serve allow provide supply return export import send
    require cover sing pray produce generate handle"""
)
"""Verbs with which a memory about its user commonly begins."""
_SAME_WORDS = """never not|each every|above over|below under|mom mum mother|dad father|kid children child|colour color
    |favourite favorite|neighbour neighbor|repo repository|config configuration|db database|env environment
    |var variable|docs documentation|info information|admin administrator|cert certificate|maths mathematics math
    |movie film|photo photograph|automobile car|bike bicycle|sofa couch|tv television
    |kg kilo kilogram|km kilometre kilometer|metre meter|litre liter|min minute|grandma granny grandmother
    |grandpa grandad grandfather|fridge refrigerator|physician doctor|attorney lawyer|colleague coworker|reply answer
    |folder directory|big large|quick fast|quicker faster|brief short|whole entire|often frequently
    |afraid scared|happy glad|ill sick|thankful grateful|approximately roughly
    |bought purchase acquire buy|began begun begin start|require need|request ask|assist help|enjoy like
    |permit allow|prohibit forbidden forbid|reside live|select chose chosen choose
    |gave given give|wrote written write|rewrote rewritten rewrite|ran run|took taken take|kept keep|paid pay|sent send
    |made make|built build|taught teach|sold sell|went go|lost lose|spoke spoken speak|held hold|led lead|drove drive
    |ate eaten eat|drank drink|flew flown fly|grew grown grow|met meet|won win|spent spend|told tell|saw seen see"""
SAME_WORDS = {word: group.split()[-1] for group in _SAME_WORDS.split("|") for word in group.split()}
"""Spellings, short forms and irregular forms, each with the word that stands for them all."""
