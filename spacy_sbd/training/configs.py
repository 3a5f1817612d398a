"""The training configs that come with the package."""

from pathlib import Path

from ..errors import InputError

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package, and a checkout beside it.
_FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def config_path(name: str) -> Path:
    known = {path.stem: path for path in sorted(_FOLDER.glob("*.cfg"))}
    if name.removesuffix(".cfg") not in known:
        raise InputError(f"There is no config {name!r}; choose from {', '.join(known)}.")
    return known[name.removesuffix(".cfg")]
