"""What all our components share: batching, saved weights, and when to train."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar, runtime_checkable

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..doc.batch import minibatches
from ..errors import InputError
from ..models.boundary_model import Context
from ..models.storage import State, dump_state, parse_state
from ..models.words import LabelledWords

BUNDLED = "bundled"
PRETRAINED = Path(__file__).parents[1] / "pretrained"
MODEL_FILE = "model.npz"
# Sudachi and the models push each other out of the cache, so they take long turns.
_PIPE_TOKENS = 60_000


class Component(Pipe):
    """Holds no pipeline, so it works the same in any that it is sourced into."""

    factory: ClassVar[str]

    def __init__(self, name: str) -> None:
        self.name = name

    def predict(self, docs: Sequence[Doc]) -> Any:
        """What to write to the Docs, which are left unchanged."""
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: Any) -> None:
        """Write to the Docs what `predict` gave for them."""
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in minibatches(stream, batch_size, _PIPE_TOKENS):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predecessors(self, nlp: Language | None, *, frozen_too: bool = False) -> list[Any]:
        """The components of `nlp` before this one. While training starts, frozen ones are off."""
        pipes = [] if nlp is None else nlp.components if frozen_too else nlp.pipeline
        components = [component for _, component in pipes]
        return components[: components.index(self)] if self in components else components

    def misplaced(self, factory: str) -> InputError:
        return InputError(
            f"'{self.name}' needs '{factory}' to run before it. Enable or move that component, "
            f"or add it: nlp.add_pipe('{factory}', before='{self.name}')."
        )


@runtime_checkable
class FeatureSource(Protocol):
    """A component whose findings a later detector reads, as one of `doc.evidence.FEATURES`."""

    column: str
    # What the linear SVM adds to its context block, unless it has templates for the column.
    templates: tuple[str, ...]

    @property
    def context(self) -> Context | None:
        """The words that its finding at a gap depends on; None for the whole talk."""

    def add_held_out_feature(self, batches: Sequence[LabelledWords]) -> None:
        """Add the column to training text, as it would be found in text never trained on."""


class Saveable(Protocol):
    def state(self) -> State: ...


Model = TypeVar("Model", bound=Saveable)


class TrainedComponent(Component, Generic[Model]):
    """A component with one file of weights. `exclude=["model"]` keeps serializers off them.

    Args:
        weights: "bundled", the path of a model file, or None for a component to be trained.
            `initialize` leaves alone a component that has weights.
    """

    def __init__(
        self, name: str, *, weights: str | None = None, scorer: Callable | None = None
    ) -> None:
        super().__init__(name)
        self.weights, self.scorer = weights, scorer
        self._fitted: Model | None = None  # trained here, or loaded with a saved pipeline
        self._named: Model | None = None  # read from `weights`

    @staticmethod
    def restore(state: State) -> Model:
        """The model whose `state()` was saved."""
        raise NotImplementedError

    @property
    def has_weights(self) -> bool:
        return self._fitted is not None or self.weights is not None

    @property
    def trained(self) -> Model:
        """The model. `weights` is read on first use, since a saved pipeline brings its own."""
        if self._fitted is not None:
            return self._fitted
        if self.weights is None:
            raise InputError(
                f"'{self.name}' has not been trained. Train it, or set weights = \"{BUNDLED}\"."
            )
        if self._named is None:
            bundled = self.weights == BUNDLED
            state = _bundled_state(self.factory) if bundled else _read_state(Path(self.weights))
            self._named = self._restore_checked(state, self.weights)
        return self._named

    @trained.setter
    def trained(self, model: Model) -> None:
        self._fitted = model

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if "model" in exclude or not self.has_weights:
            return b""
        return dump_state({"component": self.factory, **self.trained.state()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TrainedComponent":
        if data and "model" not in exclude:
            self._fitted = self._restore_checked(parse_state(data, self.name), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        if "model" not in exclude:
            (Path(path) / MODEL_FILE).write_bytes(self.to_bytes() or dump_state({}))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TrainedComponent":
        file = Path(path) / MODEL_FILE
        if "model" not in exclude and (state := _read_state(file)):
            self._fitted = self._restore_checked(state, str(file))
        return self

    def _restore_checked(self, state: State, source: str) -> Model:
        if state.get("component") != self.factory:
            raise InputError(f"{source}: these are not weights for '{self.factory}'.")
        return self.restore(state)


def _read_state(path: Path) -> State:
    try:
        return parse_state(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot read the model: {error.strerror}.") from None


@cache
def _bundled_state(factory: str) -> State:
    return _read_state(PRETRAINED / f"{factory}.npz")
