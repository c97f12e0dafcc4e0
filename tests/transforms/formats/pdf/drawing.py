"""Small PDFs for the tests, drawn in points from the top left of an A4 page."""

import io
from textwrap import wrap

from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

import transforms

WIDTH, HEIGHT = A4
JAPANESE = "HeiseiMin-W3"
pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE))

PROSE = [
    "The trial was sown on a level field beside the river, where the soil is a deep loam that "
    "drains well and warms early in the spring of most years.",
    "Each plot was harvested by hand and weighed on the same day, so that no crop had time to "
    "dry in the barn before its yield was written down.",
    "Birds took some of the seed from the plots nearest to the hedge, and those were sown again "
    "a week later than the others with the same drill.",
]
CROPS = [
    ["Crop", "Plots", "Yield", "Height"],
    ["Oats", "12", "5.1", "104"],
    ["Rye", "8", "4.4", "131"],
    ["Barley", "10", "6.2", "78"],
    ["Spelt", "6", "3.9", "112"],
]
SOILS = [["Soil", "Sand", "Clay"], ["Loam", "40", "20"], ["Marl", "15", "45"], ["Peat", "5", "9"]]
ROW = 16


class Pdf:
    def __init__(self, **options):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, A4, invariant=True, **options)

    def text(self, x, y, text, font="Times-Roman", size=10):
        """Write a line whose baseline is at `y`."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, HEIGHT - y, text)

    def paragraph(self, y, text, x=72, letters=100):
        """Return the height at which the next one may start."""
        for line in wrap(text, letters):
            self.text(x, y, line)
            y += 12
        return y + 10

    def line(self, left, top, right, bottom):
        self.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)

    def box(self, left, top, right, bottom, grey=0.85, alpha=1):
        self.canvas.saveState()
        self.canvas.setFillGray(grey, alpha)
        self.canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)
        self.canvas.restoreState()

    def table(self, top, rows, style="grid", left=72, widths=None, header=True, font=None):
        """Draw a table whose cells may have several lines. Return its bottom."""
        xs, ys = [left], [top]
        for width in widths or [90] * len(rows[0]):
            xs.append(xs[-1] + width)
        for row in rows:
            ys.append(ys[-1] + ROW + 10 * max(text.count("\n") for text in row))
        for y in ys[:-1:2] if style == "shaded" else ():
            self.box(xs[0], y, xs[-1], ys[ys.index(y) + 1])
        level = {"grid": ys, "open": ys[1:-1], "level": [*ys[: 1 + header], ys[-1]]}
        for y in level.get(style, ()):
            self.line(xs[0], y, xs[-1], y)
        for x in {"grid": xs, "open": xs[1:-1]}.get(style, ()):
            self.line(x, top, x, ys[-1])
        for number, (y, row) in enumerate(zip(ys, rows, strict=False)):
            face = font or ("Helvetica-Bold" if header and not number else "Helvetica")
            for x, text in zip(xs, row, strict=False):
                for index, line in enumerate(text.split("\n")):
                    self.text(x + 3, y + 11 + 10 * index, line, face, 9)
        return ys[-1]

    def chart(self, left, top, right, bottom):
        """Draw a line chart with a grid and numbered axes."""
        for step in range(5):
            x, y = left + (right - left) * step / 4, bottom - (bottom - top) * step / 4
            self.line(left, y, right, y)
            self.line(x, top, x, bottom)
            self.text(left - 14, y + 3, str(10 * step), "Helvetica", 8)
            self.text(x - 8, bottom + 11, str(2020 + step), "Helvetica", 8)
        low, high = HEIGHT - bottom, HEIGHT - top
        self.canvas.bezier(left, low + 9, left + 40, high, right - 40, low, right, high - 9)

    def picture(self, left, top, right, bottom, image):
        from reportlab.lib.utils import ImageReader

        place = left, HEIGHT - bottom, right - left, bottom - top
        self.canvas.drawImage(ImageReader(image), *place)

    def next_page(self):
        self.canvas.showPage()

    def save(self):
        self.canvas.save()
        return self.file.getvalue()

    def extract(self, **options):
        return transforms.extract(self.save(), **options)


def with_table(rows=CROPS, caption="Table 1. Yields of four crops", **style):
    """A page of prose with a table in the middle, whose top is at 130."""
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    if caption:
        pdf.text(72, 122, caption)
    pdf.paragraph(pdf.table(130, rows, **style) + 34, PROSE[1])
    return pdf


def grid(table):
    """Return the text of a row of `tables`, by row and column."""
    cells = table["cells"]
    height, width = (max(c[at] + c[f"{at}_span"] for c in cells) for at in ("row", "col"))
    texts = [[""] * width for _ in range(height)]
    for cell in cells:
        texts[cell["row"]][cell["col"]] = cell["text"]
    return texts


def raw_pdf(content, catalog="", page="", resources="", fonts="", stream="", more=()):
    """A page of PDF operators, with Helvetica as /F1. The objects in `more` are numbered from 5."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R {page} /Resources "
        f"<< /Font << /F1 << /Subtype /Type1 /BaseFont /Helvetica >> {fonts} >> {resources} >> >>",
        f"<< /Length {len(content)} {stream} >>\nstream\n{content}\nendstream",
        *more,
    ]
    size = len(objects) + 1
    body, table = "%PDF-1.7\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode("latin-1")
