"""Scores OCR on scanned copies of labelled PDFs, and sets its CPU time beside `tesseract`'s.

    python -m benchmarks.scans DATA/pdf/icdar2013 --half held-out
    python -m benchmarks.scans DATA/pdf/everyday --half held-out

The copies are what an office scanner makes: grey JPEG at 200 dpi, askew, blurred and grainy.
Documents go to the two halves in turn, by name. Only `tuning` was looked at in development.
"""

import argparse
import io
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

import transforms
from benchmarks.office import cpu_seconds
from benchmarks.scorers import markdown, pdf
from schemas.errors import DocumentError

DPI = 200
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}


def scanned_pages(path):
    random = np.random.default_rng(0)
    for page in pypdfium2.PdfDocument(path):
        grey = page.render(DPI / 72).to_pil().convert("L")
        askew = grey.rotate(random.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, fillcolor=255)
        soft = np.asarray(askew.filter(ImageFilter.GaussianBlur(0.6)))
        grainy = 0.9 * soft + random.normal(12, 5, soft.shape)
        yield Image.fromarray(grainy.clip(0, 255).astype(np.uint8))


def as_pdf(pages):
    file = io.BytesIO()
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], resolution=DPI, quality=60)
    return file.getvalue()


def read(data):
    """Return a document as the scorers take it, and the CPU time of reading it."""
    start = cpu_seconds()
    try:
        result = transforms.extract(data)
        document = {"markdown": result.markdown, "tables": result.tables}
    except DocumentError as error:
        print(error)
        document = {}
    return document, cpu_seconds() - start


def tesseract_seconds(page, folder):
    page.save(folder / "page.jpg", dpi=(DPI, DPI), quality=60)
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", folder / "page.jpg", "-"]
    subprocess.run(command, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def report(name, labels, documents):
    has_tables = any(labels.glob("*.json"))
    figures = pdf.score(labels, documents) if has_tables else markdown.score(labels, documents)[0]
    print(f"{name:10}", *(f"{key} {value:.3f}" for key, value in figures.items()), sep="  ")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--timed", type=int, default=8, help="how many first pages to time")
    args = parser.parse_args()
    originals, scans, times = {}, {}, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in sorted(args.data.glob("*.pdf"))[HALVES[args.half]]:
            for file in filter(Path.exists, map(path.with_suffix, (".pdf", ".json", ".md"))):
                shutil.copy(file, folder)
            pages = list(scanned_pages(path))
            originals[path.stem], scans[path.stem] = read(path)[0], read(as_pdf(pages))[0]
            if len(times) < args.timed:
                times.append((read(as_pdf(pages[:1]))[1], tesseract_seconds(pages[0], folder)))
        report("originals", folder, originals)
        report("scans", folder, scans)
    if times:
        (own, peer), ratios = np.mean(times, axis=0), np.divide(*np.transpose(times))
        print(f"a page: {own:.2f} s, tesseract {peer:.2f} s; at worst {ratios.max():.2f} times")


if __name__ == "__main__":
    main()
