"""Splits files one after another or in several processes, and writes the results."""

import gc
import multiprocessing
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from ..errors import InputError
from ..files import LARGEST_FILE, STDIN, atomic_file, is_standard_output, read_file
from ..readers.dispatch import read_bytes
from ..readers.objects import from_words
from ..splitting.options import Settings
from ..writers.dispatch import render_all
from ..writers.format_table import Layout, Writer
from .messages import report, show_warnings
from .split_paths import Plan

# What a file's name gains for each of its outputs, and the content; or why there is none.
Result = list[tuple[str, bytes]] | InputError


@dataclass(frozen=True)
class Job:
    reading: dict[str, Any]  # the options of `read_all`
    format: Writer
    settings: Settings
    layout: Layout
    to_folder: bool

    def __call__(self, source: str) -> Result:
        try:
            return self._outputs(source)
        except InputError as error:
            named = str(error).startswith(_label(source))
            return error if named else InputError(f"{_label(source)}: {error}")

    def _outputs(self, source: str) -> list[tuple[str, bytes]]:
        data = sys.stdin.buffer.read(LARGEST_FILE + 1) if source == STDIN else read_file(source)
        found = read_bytes(data, source=_label(source), **self.reading)
        groups = [("", found)]
        if self.to_folder and self.format.subtitles and len(found) > 1:
            groups = [("." + re.sub(r"[^\w.-]", "_", one.recording or ""), [one]) for one in found]
        outputs = []
        for tag, transcripts in groups:
            content = render_all(transcripts, self.format, self.settings, self.layout)
            outputs.append((tag, content.encode() if isinstance(content, str) else content))
        return outputs

    def prepare(self) -> None:
        """Load the models, and meet a bad setting once rather than for every file."""
        read_bytes(b"", source="", **self.reading)
        render_all([from_words([("はい", 0, 1)])], self.format, self.settings, Layout())
        gc.freeze()  # collections need not visit what is loaded, nor workers copy it


def run_batch(plan: Plan, job: Job, jobs: int) -> bool:
    """Whether every file was done. A bad one is named, and the rest go on."""
    job.prepare()
    succeeded, written = True, set[str]()
    with ExitStack() as stack:
        results = stack.enter_context(closing(_results(job, plan.sources, jobs)))
        progress = stack.enter_context(_progress(len(plan.sources)))
        sink: BinaryIO | None = None if plan.output else sys.stdout.buffer
        for number, result in enumerate(results):
            try:
                if isinstance(result, InputError):
                    raise result
                if plan.stems is not None:
                    _write_each(result, plan.stems[number], plan, written)
                else:
                    # A file with no name leaves nothing behind, even if the process is killed.
                    sink = sink or stack.enter_context(tempfile.TemporaryFile())
                    with progress.external_write_mode():
                        sink.write(result[0][1])
                        sink.flush()
            except InputError as error:
                succeeded = False
                with progress.external_write_mode():
                    report(error)
            progress.update()
        if plan.output and sink:
            _write(plan.output, sink, plan)
    return succeeded


def _write_each(
    outputs: Iterable[tuple[str, bytes]], stem: Path, plan: Plan, written: set[str]
) -> None:
    for tag, content in outputs:
        path, copies = f"{stem}{tag}{plan.format.suffix}", 1
        while path.casefold() in written:
            copies += 1
            path = f"{stem}{tag}.{copies}{plan.format.suffix}"
        _write(Path(path), BytesIO(content), plan)
        written.add(path.casefold())


def _write(path: Path, content: BinaryIO, plan: Plan) -> None:
    """A file that has this content already is left alone, even if it is among the inputs."""
    size = content.seek(0, os.SEEK_END)
    content.seek(0)
    if path.is_file() and path.stat().st_size == size and not is_standard_output(path):
        if path.read_bytes() == content.read():
            return
        content.seek(0)
    with atomic_file(path, plan.inputs) as file:
        shutil.copyfileobj(content, file)


def _results(job: Job, sources: list[str], jobs: int) -> Generator[Result, None, None]:
    workers = min(jobs, len(sources))
    if workers == 1 or STDIN in sources:
        yield from map(job, sources)
        return
    # Forked workers start with the models loaded.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    pool = ProcessPoolExecutor(workers, context, _start_worker)
    try:
        yield from pool.map(job, sources, chunksize=min(8, 1 + len(sources) // (workers * 16)))
    except BrokenExecutor:
        raise InputError("A worker was killed, perhaps for memory. Use fewer --jobs.") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    show_warnings()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _progress(files: int) -> tqdm:
    """Shown only on a terminal, and only once the work has proved long."""
    tqdm.monitor_interval = 0  # its thread would not survive a fork
    return tqdm(total=files, unit="file", delay=1, leave=False, disable=files == 1 or None)


def _label(source: str) -> str:
    """The name for messages and output, which must be valid text whatever the file system has."""
    return (
        "<stdin>"
        if source == STDIN
        else source.encode(errors="surrogateescape").decode(errors="replace")
    )
