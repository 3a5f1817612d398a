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


# What follows decides which fillers leave the output, so it errs towards keeping a word.
_DRAWL = "[ー〜～]"
FILLER = re.compile(
    rf"え(?:え?{_DRAWL}+っ?|[えぇ]っ?|っ)と[ーぉ〜～]*|え{_DRAWL}+|[あそ]の[ーぉう〜～]+|あ{_DRAWL}+"
    rf"|(?:う{_DRAWL}+ん?|ん{_DRAWL}+)(?:っ?と{_DRAWL}*)?|ま[あぁー]{_DRAWL}*"
)
# Fillers only before a comma, or where Sudachi takes them for one.
CLIPPED_FILLERS = ("え", "ま")
DEMONSTRATIVES = ("あの", "その")
# Spelt like a filler, but meant: まあまあ, あーいう, and a sound that is quoted.
MEANT = re.compile(
    r"まあまあ|まぁまぁ|まーまー|あー(?:いう|いっ|ゆう|やっ|して|だこ|でもな)"
    r"|(?:ええ|えー|あー|うーん)っ?(?:と(?:言|答|思|唸|うな[っりる]|いう)|って)"
)
# Pronouns and adnominals that cannot follow a demonstrative, as Sudachi normalises them.
UNMODIFIABLE = _words(
    "私 わたくし 僕 俺 我々 貴方 此れ 其れ 彼れ 此処 其処 此方 其方 あそこ 此の 其の 彼の "
    "これ それ あれ ここ そこ こちら そちら この その あの こんな そんな あんな 所謂"
)
# Adverbs that can: そのすぐ後, あのとても高いビル.
NOUN_PHRASE_ADVERBS = _words(
    "すぐ もう ほぼ また さらに 更に ちょうど 最も もっとも たった 少し ごく 一番 およそ ほとんど "
    "とても あまり かなり ずっと わずか まま"
)
