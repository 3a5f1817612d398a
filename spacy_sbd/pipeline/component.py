"""What all our components share: batching, their place in the pipeline, and saved weights."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import InputError
from ..models.storage import State, dump_state, parse_state

BUNDLED = "bundled"
PRETRAINED = Path(__file__).parents[1] / "pretrained"
MODEL_FILE = "model.npz"
# Large enough to spread the cost of NumPy calls, and small enough to stay in the cache.
_BATCH_TOKENS = 12_000

Item = TypeVar("Item")


def minibatches(items: Iterable[Item], most: int = 1000) -> Iterator[list[Item]]:
    batch: list[Item] = []
    tokens = 0
    for item in items:
        batch.append(item)
        tokens += len(item)  # type: ignore[arg-type]
        if tokens >= _BATCH_TOKENS or len(batch) >= most:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


class Component(Pipe):
    factory: ClassVar[str]

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp, self.name = nlp, name

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in minibatches(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predecessors(self, *, frozen_too: bool = False) -> list[Any]:
        """The components before this one. While training starts, frozen ones are disabled."""
        earlier, skipped = [], () if frozen_too else self.nlp.disabled
        for name, component in self.nlp.components:
            if component is self:
                break
            if name not in skipped:
                earlier.append(component)
        return earlier

    def misplaced(self, factory: str) -> InputError:
        return InputError(
            f"'{self.name}' needs '{factory}' to run before it. Enable or move that component, "
            f"or add it: nlp.add_pipe('{factory}', before='{self.name}')."
        )


class Saveable(Protocol):
    def state(self) -> State: ...


Model = TypeVar("Model", bound=Saveable)


class TrainedComponent(Component, Generic[Model]):
    """`weights` is "bundled", the path of a model file, or None for a component to be trained."""

    def __init__(
        self, nlp: Language, name: str, *, weights: str | None, scorer: Callable | None
    ) -> None:
        super().__init__(nlp, name)
        self.weights, self.scorer = weights, scorer
        self._model: Model | None = None

    @staticmethod
    def restore(state: State) -> Model:
        raise NotImplementedError

    @property
    def has_weights(self) -> bool:
        return self._model is not None or self.weights is not None

    @property
    def trained(self) -> Model:
        """Read on first use, since loading a saved pipeline or training replaces it."""
        if self._model is None:
            if self.weights is None:
                raise InputError(
                    f"'{self.name}' has not been trained. Train it, or set weights = \"{BUNDLED}\"."
                )
            if self.weights == BUNDLED:
                self._model = self._restore_own(_bundled_state(self.factory), BUNDLED)
            else:
                self._read(Path(self.weights))
        assert self._model is not None
        return self._model

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if not self.has_weights:
            return b""
        return dump_state({"component": self.factory, **self.trained.state()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TrainedComponent":
        if data:
            self._model = self._restore_own(parse_state(data, self.name), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / MODEL_FILE).write_bytes(self.to_bytes() or dump_state({}))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TrainedComponent":
        self._read(Path(path) / MODEL_FILE, or_untrained=True)
        return self

    def _read(self, path: Path, *, or_untrained: bool = False) -> None:
        state = _read_state(path)
        if state or not or_untrained:
            self._model = self._restore_own(state, str(path))

    def _restore_own(self, state: State, source: str) -> Model:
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
