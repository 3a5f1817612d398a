"""Fillers and short responses."""

# Sudachi often tags these as ordinary words, and then they still tell little about the syntax.
_HESITATIONS = frozenset(
    "あの あのー あのう その そのー そのう え えー ええと えーと えっと えーっと ま まあ まぁ まー "
    "あー うー んー うーん ー".split()
)


def is_hesitation(surface: str, tag: str) -> bool:
    """Whether features should also look past this word. Errs towards yes."""
    return tag == "感動詞-フィラー" or surface in _HESITATIONS
