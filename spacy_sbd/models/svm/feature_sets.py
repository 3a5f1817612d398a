"""The feature conjunctions that the linear SVMs are trained on. A saved model keeps its own."""

from .templates import Templates

_TABLE_2_CONJUGATION = {"none": (), "form": ("form",), "type_and_form": ("type", "form")}


def table_2(conjugation: str) -> Templates:
    """The paper's static features. The cubic chunker adds the two preceding tags to them."""
    columns = ("word", "reading", "tag", *_TABLE_2_CONJUGATION[conjugation])
    # The word that is being tagged is -1, and its tag is E if a sentence starts at +1.
    window = ("-4", "-3", "-2", "-1", "+1", "+2", "+3")
    return Templates([*(c + place for c in columns for place in window), "clause+1", "relative+1"])


# The rest is ours: a linear SVM needs the kernel's useful conjunctions written out.
_WINDOW = ("-3", "-2", "-1", "+1", "+2", "+3")


def _listed(text: str) -> list[str]:
    return [spec.strip() for spec in text.replace("\n", ",").split(",") if spec.strip()]


def _around(*columns: str) -> list[str]:
    return [column + position for column in columns for position in _WINDOW]


_PAIRS_AND_TRIPLES = _listed(
    """
    word-2 word-1, word-1 word+1, word+1 word+2, word-3 word-2, word+2 word+3
    word-3 word-2 word-1, word-2 word-1 word+1, word-1 word+1 word+2, word+1 word+2 word+3
    word-1 pos+1, pos-1 word+1, pos-1 pos+1, pos-2 word-1, word+1 pos+2
    shape-2 shape-1, shape-1 shape+1, shape+1 shape+2
    shape-3 shape-2 shape-1, shape-2 shape-1 shape+1, shape-1 shape+1 shape+2
    """
)

CLAUSE_FEATURES = Templates(
    _listed(
        """
        word-2, word-1, word+1, word+2, reading-1, kind-2, kind-1, kind+1, kind+2
        word-2 word-1, word-1 word+1, word+1 word+2, pos-1 word+1
        shape-2 shape-1, shape-1 shape+1, shape-1 word+1
        shape-3 shape-2 shape-1, shape-2 shape-1 shape+1, shape-1 shape+1 shape+2
        """
    )
)

_TEXT = [
    *_around("word", "reading", "tag"),
    *_PAIRS_AND_TRIPLES,
    *_listed(
        """
        norm-2, norm-1, norm+1, norm+2, shape-4, shape+4
        shape+1 shape+2 shape+3, shape-4 shape-3 shape-2 shape-1, shape-2 shape-1 shape+1 shape+2
        pos-1 shape+1 shape+2, pos-1 pos+1 pos+2, pos-2 pos-1 pos+1, pos-1 word+1 word+2
        role-1 pos+1 pos+2 pos+3, role-1 shape+1 shape+2 shape+3, role-1 norm+1, role-1 norm+2
        role-1 word+1 shape+2, role-2 role-1 word+1, word-2 word-1 role+1, word-2 word-1 pos+1
        role-3 role-2 role-1 role+1 role+2, ending-1 pos-1 pos+1, ending-1 ending+1
        """
    ),
]
_PARTICLES = _listed(
    """
    role-1 word+1p, role-1 pos+1 word+1p, role-1 word+1p word+2p, role-1 word-1p
    role-1 word-2p word-1p, role-1 word-1p word+1p, norm-1c role-1, norm-1c shape-1 role+1
    norm-1c norm+1c, role-1 norm+1c, role-1 norm+2c, role-1 norm-2c, word-1p norm-1c
    """
)
_REGISTER = _listed(
    """
    register+1 shape-1, register+1 role-1 role+1, register+1 shape-2 shape-1
    register+1 role-1 shape+1, register+1 word+1, register+1 pos-1 pos+1
    """
)
_CONJUGATION = {
    "none": [],
    "form": [*_around("form"), "kind-1 kind+1"],
    "type_and_form": [*_around("form", "type"), "kind-1 kind+1"],
}
CONJUGATION_SETS = tuple(_CONJUGATION)

GROUPS = {"particles": _PARTICLES, "register": _REGISTER}


def text_templates(conjugation: str = "form", without: tuple[str, ...] = ()) -> Templates:
    """`without` names the `GROUPS` to leave out, for an ablation."""
    groups = [spec for name, specs in GROUPS.items() if name not in without for spec in specs]
    return Templates([*_TEXT, *_CONJUGATION[conjugation], *groups])


CONTEXT = Templates(
    _listed(
        """
        margin+1, role-1, clause+1, filtered+1, density+1 seen+1, seen+1, seen+1 margin+1
        pause+1, relative+1, pause+1 role-1, cues+1 role-1, cues+1 role+1, cues+1 seen+1
        cues+1 filtered+1, stop+1, stop+1 role+1, stop+1 role-1 role+1
        odds_segment+1, odds_space+1, odds_line+1, odds_comma+1, odds_stop+1, odds_silence+1
        odds_stop+1 seen+1, odds_stop+1 margin+1, odds_stop+1 odds_comma+1
        odds_segment+1 seen+1, odds_segment+1 margin+1
        """
    )
)

COMMA_FEATURES = text_templates(without=("register",))
QUESTION_FEATURES = Templates(
    _listed(
        """
        word-1, word-2, word-3, word-4, word-2 word-1, word-3 word-2 word-1, word+1, word+1 word+2
        word-4 word-3 word-2 word-1, shape-2 shape-1, shape-3 shape-2 shape-1, word-1 word+1
        norm-1c, norm-2c, norm-3c, norm-1c word-1, word-1p word-1, word-2p word-1
        asking+1 word-1, asking+1 word-2 word-1, asking+1 role-1, asking+1
        """
    )
)
