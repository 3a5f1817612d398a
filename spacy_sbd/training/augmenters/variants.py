"""Other ways to say, spell and misrecognise the same words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...japanese.roles import Role
from ..references.labelled_text import Edit, LabelledText
from .base import Augmenter, draw


def _rewrites(text: str) -> dict[str, list[str]]:
    return {rule.partition(">")[0]: rule.partition(">")[2].split("|") for rule in text.split()}


# Minutes and fiction are tidier than speech.
_COLLOQUIAL = _rewrites(
    """
    のです>んです のでしょう>んでしょう のだ>んだ けれども>けど|けども|けれど
    ですが>ですけど|ですけども ますが>ますけど|ますけれども ている>てる ています>てます
    ていました>てました ていた>てた ていて>てて ていない>てない ております>ています|てます
    ておりました>ていました ておりまして>ていまして|てて という>っていう|という といった>っていう
    ではない>じゃない ではなくて>じゃなくて ではなく>じゃなくて ではありません>じゃないです
    でございます>です|になります であります>です|なんです ございます>あります てしまう>ちゃう
    てしまった>ちゃった いたします>します いたしました>しました やはり>やっぱり|やっぱ
    るので>るんで ますので>ますんで なので>なんで なければ>なきゃ などの>とかの など>とか
    ところ>とこ について>って あまり>あんまり である>だ|なんだ であった>だった
    """
)
_SPELLINGS = _rewrites(
    """
    ください>下さい こと>事 とき>時 もの>物 ところ>所 できる>出来る でき>出来 いい>良い
    よい>いい|良い ない>無い ある>有る ほう>方 いう>言う いただき>頂き いたし>致し よろしく>宜しく
    みたい>見たい 私>わたし|僕 分か>わか わかり>分かり 分かり>わかり 思い>おもい 本当>ほんと|ホント
    すごい>凄い いろいろ>色々 たくさん>沢山 まあ>まぁ なあ>なぁ ねえ>ねぇ じゃあ>じゃ 何>なに
    今>いま わけ>訳 一>1|１ 二>2|２ 三>3|３ １>一|1 ２>二|2 ３>三|3 1>一|１ 2>二|２ 3>三|３
    """
)
_KANSAI = _rewrites(
    """
    だから>やから|せやから だよ>やで だね>やな だな>やな だけど>やけど だった>やった だろう>やろ
    でしょ>やろ んだ>んや|ねん じゃない>ちゃう|やん いい>ええ 本当>ほんま らない>らへん
    かない>かへん てない>てへん ている>てる|とる よね>よな とても>めっちゃ すごく>めっちゃ
    だめ>あかん そうだ>そうや|せや
    """
)
# Each table, and the share of changed talks that use it.
_TABLES = [
    (table, re.compile("|".join(sorted(table, key=len, reverse=True))), share)
    for table, share in ((_COLLOQUIAL, 0.9), (_SPELLINGS, 0.4), (_KANSAI, 0.06))
]
_KANA = "あいうえおかきくけこさしすせそたちつてとなにのはまもらりるれをんがでだっー"


@dataclass
class Variants(Augmenter):
    """`errors` is the highest share of characters that a recogniser gets wrong."""

    share: float = 0.45
    errors: float = 0.06

    def change(self, talk: LabelledText, rng: np.random.Generator) -> LabelledText:
        edits = [*_rewritten(talk, rng), *_dropped(talk, rng)]
        if rng.random() < 0.3:
            edits += _misrecognised(talk, rng, self.errors * rng.random())
        # No edit may swallow a boundary, or the whole text.
        starts = talk.labels["start"].cumsum().tolist()
        return talk.edited(
            edit for edit in edits if starts[edit.end - 1] == starts[edit.start] and edit.start
        )


def _rewritten(talk: LabelledText, rng: np.random.Generator) -> Iterator[Edit]:
    edges = talk.labels["after"].tolist()
    for table, pattern, share in _TABLES:
        if rng.random() < share:
            rate = rng.uniform(0.3, 1)
            for match in pattern.finditer(talk.text):
                if edges[match.start()] and edges[match.end()] and rng.random() < rate:
                    forms = table[match[0]]
                    yield Edit(*match.span(), forms[int(rng.random() * len(forms))])


def _dropped(talk: LabelledText, rng: np.random.Generator) -> Iterator[Edit]:
    """Speakers leave out は, が and を."""
    phrases = talk.offsets("phrase")
    cases = phrases[talk.labels["after"][phrases] == Role.CASE]
    for end in draw(rng, cases, 0.25 * rng.random() ** 2):
        if talk.labels["after"][end - 1] == Role.NOUN:
            yield Edit(end - 1, end, "")


def _misrecognised(talk: LabelledText, rng: np.random.Generator, rate: float) -> Iterator[Edit]:
    for start in draw(rng, np.arange(len(talk.text)), rate):
        alphabet = _KANA if talk.text[start] <= "ん" else talk.text
        heard = alphabet[int(rng.random() * len(alphabet))]
        yield Edit(start, start + 1, heard if rng.random() < 0.6 else "")
