"""Measures the job at scale: start-up, memory, speed-up, overhead and kills. Linux only.

    python benchmarks/scale.py DATA [--parts startup,html,pdf,kills] [--pages N] [--pdf-pages N]

DATA has `html/*.parquet`, with a column `html`, and PDFs anywhere under `pdf/pmc`. The full
input is ten copies of a tenth, so that the two sizes hold the same mix of documents.
"""

import argparse
import contextlib
import gzip
import hashlib
import itertools
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

DOCBEAM = [sys.executable, "-m", "beam_jobs"]
PARTS = ("startup", "html", "pdf", "kills")


class Cost(NamedTuple):
    wall: float
    cpu: float
    # The largest worker's peak, with that of its PDF reader.
    worker_mb: float


def processes() -> dict[int, tuple[int, float]]:
    """Return each live process's parent and its peak resident megabytes."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError, KeyError):
            status = dict(line.split(":", 1) for line in path.read_text().splitlines())
            peak = int(status["VmHWM"].split()[0]) / 1024
            found[int(path.parent.name)] = (int(status["PPid"]), peak)
    return found


def measure(*arguments: object, memory: bool = False) -> Cost:
    started, before, peak = time.perf_counter(), os.times(), 0.0
    with subprocess.Popen([*DOCBEAM, *map(str, arguments)], stdout=subprocess.DEVNULL) as job:
        while memory and job.poll() is None:
            live = processes()
            for worker, (parent, own) in live.items():
                if parent == job.pid:
                    peak = max(peak, own + sum(mb for up, mb in live.values() if up == worker))
            with contextlib.suppress(subprocess.TimeoutExpired):
                job.wait(0.5)
    if job.returncode:
        sys.exit(f"failed: docbeam {arguments}")
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - started, cpu, peak)


def real_pages(data: Path, count: int) -> Iterator[bytes]:
    import pyarrow.parquet as pq

    files = sorted(data.glob("html/*.parquet"))
    pages = [page for file in files for page in pq.read_table(file)["html"].to_pylist()]
    random.Random(0).shuffle(pages)
    return itertools.islice(itertools.cycle(pages), count)


def warc_of(pages: Iterator[bytes]) -> bytes:
    members = []
    for number, page in enumerate(pages):
        block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page
        head = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{number}\r\n"
            f"Content-Length: {len(block)}\r\n\r\n"
        )
        members.append(gzip.compress(head.encode() + block + b"\r\n\r\n", 4))
    return b"".join(members)


def plain_loop(inputs: Path, output: Path) -> dict[str, float]:
    """Return the CPU seconds of the job's own functions, called in a loop with no Beam."""
    from schemas.datasets import SCHEMAS
    from schemas.plan import PendingShard
    from transforms.formats import child
    from transforms.output.folder import OutputFolder
    from transforms.output.parts import PartWriter
    from transforms.settings import Settings
    from transforms.sources.batches import read_batches
    from transforms.sources.inputs import expand_inputs
    from transforms.sources.shards import cut_shards
    from transforms.stages import STAGES

    settings, seconds = Settings(), dict.fromkeys(["read", "convert", "write"], 0.0)
    schemas = {name: SCHEMAS[name] for name in settings.dataset_names}
    last, children = time.process_time(), sum(os.times()[2:4])

    def charge(step: str) -> None:
        nonlocal last
        seconds[step] -= last - (last := time.process_time())

    writer = None
    for shard in cut_shards(expand_inputs([str(inputs)]).files, 1):
        for batch in read_batches(PendingShard(shard), settings):
            charge("read")
            for stage in STAGES:
                batch = replace(batch, documents=stage(batch.documents, settings))
            charge("convert")
            writer = writer or PartWriter(OutputFolder(str(output)), schemas, batch.position)
            writer = None if writer.write(batch) else writer
            charge("write")
    child.close()
    seconds["convert"] += sum(os.times()[2:4]) - children
    return seconds


def compare_sizes(name: str, pages: int, tenth: Path, full: Path, work: Path) -> float:
    """Print memory, speed-up and overhead. Return the job's CPU seconds for a page."""

    def job(inputs: Path, workers: int) -> Cost:
        arguments = ["extract", inputs, "--output", work / "out", "--overwrite"]
        return measure(*arguments, "--workers", workers, memory=True)

    small, one, two = job(tenth, 2), job(full, 1), job(full, 2)
    record = json.loads((work / "out/_docbeam/run.json").read_text())
    parts = [path.stat().st_size / 1e6 for path in work.glob("out/documents/part-*-*")]
    loop = {step: 10 * cpu for step, cpu in plain_loop(tenth, work / "loop").items()}
    steps = ", ".join(f"{step} {1000 * cpu / pages:.2f}" for step, cpu in loop.items())
    print(f"{name}: {pages:,} pages; {record['counts']['documents']:,} documents done, ", end="")
    print(
        f"errors {record['counts']['errors']}; documents parts of {statistics.mean(parts):.1f} MB"
    )
    print(f"  worker peak: {two.worker_mb:.0f} MB, {small.worker_mb:.0f} MB at a tenth ", end="")
    print(f"({two.worker_mb / small.worker_mb - 1:+.0%}); {one.worker_mb:.0f} MB alone")
    print(f"  wall: one worker {one.wall:.1f} s, two {two.wall:.1f} s ({one.wall / two.wall:.2f}x)")
    print(f"  CPU: one worker {one.cpu:.1f} s ({1000 * one.cpu / pages:.2f} ms a page), ", end="")
    print(f"two {two.cpu:.1f} s")
    print(f"  plain loop, ms a page: {steps}")
    print(f"  job over the loop: {one.cpu / sum(loop.values()) - 1:+.0%}; ", end="")
    print(f"over converting alone: {one.cpu / loop['convert'] - 1:+.0%}", flush=True)
    return two.cpu / pages


def startup(args: argparse.Namespace, work: Path) -> None:
    page = work / "page.html"
    page.write_bytes(sorted(real_pages(args.data, 101), key=len)[50])
    commands = {
        "--help": ["--help"],
        "extract --help": ["extract", "--help"],
        "show": ["show", page],
        "extract": ["extract", page, "--output", work / "out", "--overwrite"],
    }
    print(f"startup: median of 5, on a page of {page.stat().st_size // 1000} KB")
    for name, arguments in commands.items():
        wall, cpu, _ = map(statistics.median, zip(*(measure(*arguments) for _ in range(5))))  # noqa: B905
        print(f"  {name}: {wall:.2f} s ({cpu:.2f} s of CPU)", flush=True)


def html(args: argparse.Namespace, work: Path) -> None:
    crawl, tenth, full = warc_of(real_pages(args.data, args.pages // 10)), work / "a", work / "b"
    for folder, copies in ((tenth, 1), (full, 10)):
        folder.mkdir()
        with open(folder / "crawl.warc.gz", "wb") as file:
            file.writelines([crawl] * copies)
    seconds = compare_sizes("html", args.pages // 10 * 10, tenth, full, work)
    print(f"  a billion such pages: {seconds * 1e9 / 3600:,.0f} core-hours")


def pdf(args: argparse.Namespace, work: Path) -> None:
    import pypdfium2

    tenth, full, pages = work / "a", work / "b", 0
    tenth.mkdir()
    files = sorted(args.data.glob("pdf/pmc/**/*.pdf"))
    for number, file in enumerate(itertools.cycle(files)):
        if pages * 10 >= args.pdf_pages:
            break
        shutil.copy(file, tenth / f"{number}.pdf")
        pages += len(pypdfium2.PdfDocument(file))
    for copy in range(10):
        shutil.copytree(tenth, full / str(copy), copy_function=os.link)
    compare_sizes("pdf", pages * 10, tenth, full, work)


def digest(output: Path) -> dict[str, tuple[int, str]]:
    """Return each dataset's count of rows, and a hash of them that ignores their order."""
    import pyarrow.parquet as pq

    found = {}
    for folder in sorted(output.glob("[a-z]*")):
        rows = sorted(map(repr, pq.read_table(folder, use_threads=False).to_pylist()))
        found[folder.name] = (len(rows), hashlib.sha256("".join(rows).encode()).hexdigest())
    return found


def kills(args: argparse.Namespace, work: Path) -> None:
    inputs, output, pages = work / "in", work / "out", real_pages(args.data, 150)
    (inputs / "packed").mkdir(parents=True)
    (inputs / "crawl.warc.gz").write_bytes(warc_of(itertools.islice(pages, 80)))
    for number, page in enumerate(pages):
        (inputs / ("packed" if number % 2 else "") / f"{number}.html").write_bytes(page)
    with tarfile.open(inputs / "site.tar.gz", "w:gz") as archive:
        archive.add(inputs / "packed", "site")
    shutil.rmtree(inputs / "packed")
    shutil.copy(min(args.data.glob("pdf/pmc/**/*.pdf"), key=os.path.getsize), inputs)
    (inputs / "empty.html").touch()
    arguments = ["extract", inputs, "--output", output, "--workers=2", "--shard-mb=1"]

    def launch() -> subprocess.Popen[bytes]:
        """Start afresh, and return once the job has begun to write."""
        shutil.rmtree(output, ignore_errors=True)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        job = subprocess.Popen([*DOCBEAM, *map(str, arguments)], start_new_session=True, **quiet)
        while not output.exists() and job.poll() is None:
            time.sleep(0.002)
        return job

    job, started = launch(), time.perf_counter()
    job.wait()
    duration, clean, chance = time.perf_counter() - started, digest(output), random.Random(0)
    shards, done_at_kill, wrong = len(list(output.glob("_docbeam/done/*.json"))), [], 0
    while len(done_at_kill) < args.kills:
        job = launch()
        time.sleep(chance.uniform(0, duration))
        workers = [pid for pid, (parent, _) in processes().items() if parent == job.pid]
        # In turn: everything at once, the launcher alone, and one worker.
        victim = [-job.pid, job.pid, *workers, job.pid][len(done_at_kill) % 3]
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, signal.SIGKILL)
        if job.wait() == 0 and victim not in workers:
            continue  # It had finished. A job that loses a worker finishes too.
        done_at_kill.append(len(list(output.glob("_docbeam/done/*.json"))))
        subprocess.run([*DOCBEAM, *map(str, arguments)], capture_output=True, check=True)
        wrong += digest(output) != clean or any(output.rglob(".*"))
    print(f"kills: {args.kills} resumed, {wrong} with other rows than a clean run")
    print(f"  rows: { {name: count for name, (count, _) in clean.items()} }")
    print(f"  shards done at each kill, of {shards}: {sorted(done_at_kill)}")
    if wrong:
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", default=",".join(PARTS), help="default: %(default)s")
    parser.add_argument("--pages", type=int, default=50_000)
    parser.add_argument("--pdf-pages", type=int, default=5_000)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    if not set(args.parts.split(",")) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for part in (startup, html, pdf, kills):
        if part.__name__ in args.parts.split(","):
            with tempfile.TemporaryDirectory() as work:
                part(args, Path(work))


if __name__ == "__main__":
    main()
