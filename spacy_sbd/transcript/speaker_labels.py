"""Speaker labels such as `田中：` at the start of a line, told apart from ordinary colons."""

import re

LONGEST_NAME = 24
_MOST_HIRAGANA = 7
_NAME_TEXT = rf"[^:：、。？！?!「」\n]{{1,{LONGEST_NAME}}}"
_LABEL = re.compile(rf"({_NAME_TEXT})([:：])")
_UNFINISHED_LABEL = re.compile(rf"(?:{_NAME_TEXT}[:：]?)?")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_NAME = re.compile(
    r"""
    (?: [^\W\d_ぁ-ゖ] (?:[^\Wぁ-ゖ]|[ \u3000・.\-()（）])*     # 田中, Speaker 1, 山田（司会）
        (?: [ぁ-ゖ]{1,2}[こみりきえかおなゆ] 子? )?             # 山田はなこ
      | お?[^\W\d_]{1,4}? (?=さん|さま|くん|ちゃん|様|先生)    # お客さま
      | [ぁ-ゖ]{2,4} | 聞き手 | 話し手 | 語り手 | 子ども )
    (?: さん | さま | くん | ちゃん | 様 | 先生 )?
    """,
    re.VERBOSE,
)
_NUMBERED_SPEAKER = re.compile(r"(?i)(話者|発言者|参加者|スピーカー|speaker|spk|[a-z])[ _]?\d+")
# Words that introduce a value or a remark rather than a turn.
_HEADING = re.compile(
    r"""(?ix)
    (?: 注意?|注記|補足|備考|参考|参照|出典|例|例文|結論|結果|理由|原因|目的|概要|要約|要点|内容
      | 課題|問題点?|方法|手順|条件|重要|日時|日付|日程|時間|時刻|期限|期間|場所|会場|住所|電話
      | 議題|件名|題名|出席者?|欠席者?|決定事項|価格|料金|金額|合計|比率|割合|意味|次回
      | テーマ|タイトル|ポイント|メモ|ステップ|リンク|メール|第\w+[章節部回]
      | url|tel|fax|e-?mail|note|todo|ps
      | つまり|たとえば|ただし|ちなみに|すなわち|まとめ|なお|まず|あと|また|では|でも|だから
      | はい|ええ|うん|あの|えっと|えーと|[こそあ]れ[はが]?|.*(?:です|ます|でした|ました)[かねよ]?
      | .*(?:とおり|ように|として|のみ|より)
    ) \s* \d*
    """
)


def split_label(line: str) -> tuple[str | None, str]:
    """The speaker that a line opens with, if any, and the rest of the line."""
    label = _LABEL.match(line)
    if not label:
        return None, line
    name, rest = label[1].strip(), line[label.end() :]
    if name[:1] + name[-1:] in ("[]", "【】"):
        name = name[1:-1].strip()
    if _is_name(name) and not _continues(label[1][-1], label[2], rest[:1], name):
        return " ".join(name.split()), rest
    return None, line


def may_become_label(line: str) -> bool:
    """Whether `split_label` needs more of this unfinished line before it can decide."""
    return bool(_UNFINISHED_LABEL.fullmatch(line)) and _few_hiragana(line)


def _few_hiragana(text: str) -> bool:
    return len(_HIRAGANA.findall(text)) <= _MOST_HIRAGANA


def _is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and _few_hiragana(name) and not _HEADING.fullmatch(name)


def _continues(before: str, colon: str, after: str, name: str) -> bool:
    """Whether the colon is inside a clock time, a ratio, a URL or a path."""
    if before.isdigit() and after.isdigit():
        return not _NUMBERED_SPEAKER.fullmatch(name)
    return after in ("/", "\\") or (colon == ":" and before.isascii() and "!" <= after <= "~")
