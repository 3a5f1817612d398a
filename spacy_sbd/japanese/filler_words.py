"""Fillers and short responses."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Sudachi often tags these as ordinary words, and then they still tell little about the syntax.
_HESITATIONS = _words(
    "あの あのー あのう その そのー そのう え えー ええと えーと えっと えーっと ま まあ まぁ まー "
    "あー うー んー うーん ー"
)


def is_hesitation(surface: str, tag: str) -> bool:
    """Whether features should also look past this word. Errs towards yes."""
    return tag == "感動詞-フィラー" or surface in _HESITATIONS


# What follows decides which fillers leave the output. docs/fillers.md has the evidence for it.
_DRAWL = "[ー〜～]"
_TAG = "(?:、?(?:です)?ね[ーぇ]*)?"  # it would be left leaning on nothing: えーとですね
_HUM = rf"う{_DRAWL}+ん|(?<!\w)[うん]{_DRAWL}+"
OPENING = re.compile(f"[えま]|[あそ](?=の)|[あうん](?={_DRAWL})")  # a quick search for SPELLING
DRAWN_OUT = re.compile(rf"(?<=\w).{_DRAWL}")
SPELLING = re.compile(
    rf"(?:[あそ]の[ーぉう〜～]+|[えま]あの{_DRAWL}*|(?:ま[あぁー])+{_DRAWL}*"
    rf"|(?:ええ?{_DRAWL}+|え[えぇ]|え(?=っ)|{_HUM})っ?と[ーぉ〜～]*){_TAG}"
    rf"|[あえ]{_DRAWL}+|{_HUM}|[あそ]の|[えま]"
)
# Spelt like a filler, but meant.
MEANT = re.compile(
    r"(?<=\w)(?:ま[あぁー]){2}|(?:ま[あぁー]){2}(?![、ま])|まあね(?:。|$)|え[えぇ](?!ー*っ?と)"
    r"|その(?:私|僕|俺|彼|あなた)[がをにも]"
    r"|(?:まあ|[まあえ]ー)[ぁ-ん]?(?:くん|ちゃん|さん|君)"  # names
    r"|(?<=へ)え|(?<=[いえね])え(?![ーっ])|ま[い-ん]ょ?ー|え[お-ん]ー|まー[すせし]"  # word parts
    r"|(?:えー*|あー+|まあ)[？?！!]|えー*、?(?:そうな|すごい|そんな|まさか|うそ|嘘|本当[？だで])"
    r"|あー(?:[い言][ういえっわ]|ゆう|や|し[てた]|す[るれ]|な[っるれ]|見え|だこ|でもな)"  # for ああ
    r"|えー(?:こと|もん|やん|ねん|感じ|加減)"  # for いい
    r"|(?:えー|あー|うーん)っ?(?:と(?:[言答思唸驚叫]|うな[っりる]|いう)|って)"  # quoted
)
# A sentence that may be someone's reply: a response, or えー after a question.
REPLY = re.compile(r"[あうん]ー|まあ|(?:(?<=[か？?])|(?<=か。))えー+(?![ーっと])")
# What no demonstrative modifies. Sudachi takes the last few for endings.
UNMODIFIABLE = re.compile(
    "私|わたし|わたくし|僕|俺|我々|[こそあ](?:れ|の|んな|ちら)|ここ|そこ|あそこ|いわゆる|やっぱり?"
    "|やはり|多分|たぶん|ぜひ|是非|例えば|なん[かてだで]|だから|でも|じゃあ"
)
# What あの and その point at even in hesitant speech.
POINTED_AT = _words(
    "時 とき 頃 ころ 当時 日 後 あと 前 間 中 辺 へん あたり 辺り 場 人 方 子 やつ よう まま ため "
    "こと 他 ほか 通り 結果 点 分 すぐ さらに 更に ほぼ ほとんど 何 どちら"
)
# After these, その mostly opens a search for a word.
BEFORE_SEARCH = re.compile("(?:(?<![あそ])の|とか|うか|なんか|結構|やっぱり?)、?$")
