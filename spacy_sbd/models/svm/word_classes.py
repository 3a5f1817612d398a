"""Classes of words that are used alike, from the word vectors of a spaCy pipeline."""

import numpy as np
import srsly

from ...errors import InputError

# The table is indexed by the low bits of the lexicon's `norm` column.
_BITS = 22
_CLASSES = 255
NO_CLASSES = np.zeros(1, np.uint8)


def cluster_vectors(pipeline: str) -> np.ndarray:
    """A table of classes from 1 up; 0 is for words without a vector."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize
    from spacy.util import get_model_meta, get_package_path

    try:
        package = get_package_path(pipeline)
        version = get_model_meta(package)["version"]
    except (ImportError, OSError):
        raise InputError(f"word_classes names {pipeline!r}, which is not installed.") from None
    # spaCy's own reader takes half a minute over these two files.
    folder = next(package.glob(f"*-{version}")) / "vocab"
    vectors, key2row = np.load(folder / "vectors"), srsly.read_msgpack(folder / "key2row")
    if len(vectors) < _CLASSES:
        raise InputError(f"word_classes names {pipeline!r}, which has no word vectors.")
    clusters = MiniBatchKMeans(_CLASSES, random_state=0, n_init=1, batch_size=4096)
    classes = clusters.fit_predict(normalize(vectors)) + 1
    keys, rows = np.fromiter(key2row, np.uint64), np.fromiter(key2row.values(), np.intp)
    table = np.zeros(1 << _BITS, np.uint8)
    # The commonest words come first, and must be written last to win a shared slot.
    table[keys[::-1] & np.uint64(len(table) - 1)] = classes[rows[::-1]]
    return table


def classes_of(table: np.ndarray, norms: np.ndarray) -> np.ndarray:
    return table.take(norms & (len(table) - 1))
