"""Typesets examples/oyster-survey.pdf, an invented report.

Usage: python -m tests.transforms.formats.pdf.make_example
"""

import io
import os

from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing, String
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from tests.samples import ROOT

PATH = ROOT / "examples" / "oyster-survey.pdf"
TITLE = "Oyster survey of Saltmarsh Creek"

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14.5, spaceAfter=8)
HEAD = ParagraphStyle("head", BODY, fontName="Helvetica-Bold", fontSize=14, spaceBefore=14)
SUBHEAD = ParagraphStyle("subhead", HEAD, fontSize=11.5, spaceBefore=8, spaceAfter=4)
HEADLINE = ParagraphStyle("headline", HEAD, fontSize=21, leading=26, spaceAfter=12)
CAPTION = ParagraphStyle("caption", fontName="Helvetica", fontSize=9, spaceBefore=8, spaceAfter=6)
ITEM = ParagraphStyle("item", BODY, leftIndent=18, bulletIndent=6, spaceAfter=2)
CELL = ParagraphStyle("cell", fontName="Helvetica", fontSize=9, leading=11)

COUNTS = [
    ["Bed", "Spring", "", "Autumn", ""],
    ["", "Oysters per m²", "Length (mm)", "Oysters per m²", "Length (mm)"],
    ["Mill Reach", "14", "61", "23", "68"],
    ["Heron Spit", "31", "54", "47", "63"],
    ["Old Ferry", "8", "72", "6", "75"],
    ["Long Bank", "19", "58", "28", "66"],
]
WORK = [
    ["Bed", "Work", "Month"],
    ["Old Ferry", "Dredge off the silt, then lay forty tonnes of clean shell on the bed", "April"],
    ["Mill Reach", "Move the moorings away from the edge of the bed", "May"],
    ["Heron Spit", "Lift young oysters from the crowded end and relay them at Old Ferry", "June"],
]
WATER = {"Apr": 9.5, "May": 12.8, "Jun": 16.4, "Jul": 19.1, "Aug": 18.6, "Sep": 15.9, "Oct": 12.2}


def counts_table():
    style = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 9),
        ("FONT", (0, 0), (-1, 1), "Helvetica-Bold", 9),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
        ("SPAN", (0, 0), (0, 1)),
        ("SPAN", (1, 0), (2, 0)),
        ("SPAN", (3, 0), (4, 0)),
        ("LINEABOVE", (0, 0), (-1, 0), 0.9, colors.black),
        ("LINEBELOW", (0, 1), (-1, 1), 0.5, colors.black),
        ("LINEBELOW", (0, -1), (-1, -1), 0.9, colors.black),
    ]
    return Table(COUNTS, [90, 88, 88, 88, 88], style=style, spaceAfter=14)


def work_table():
    style = [
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 9),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.HexColor("#dce6ee"), None]),
    ]
    rows = [WORK[0], *([Paragraph(text, CELL) for text in row] for row in WORK[1:])]
    return Table(rows, [110, 222, 110], style=style, spaceAfter=14)


def water_chart():
    chart = HorizontalLineChart()
    chart.x, chart.y, chart.width, chart.height = 50, 22, 370, 140
    chart.data, chart.categoryAxis.categoryNames = [list(WATER.values())], list(WATER)
    chart.valueAxis.valueMin, chart.valueAxis.valueMax, chart.valueAxis.valueStep = 8, 20, 4
    chart.valueAxis.visibleGrid, chart.valueAxis.gridStrokeColor = True, colors.lightgrey
    chart.lines[0].strokeColor, chart.lines[0].strokeWidth = colors.HexColor("#1f5f8b"), 2
    return Drawing(442, 185, chart, String(28, 172, "Water (°C)", fontSize=10))


def story():
    return [
        Paragraph(TITLE, HEADLINE),
        Paragraph(
            "Native oysters are returning to the creek. Three of its four beds held more of them "
            "in autumn than in spring, after the warmest July since the survey began. The fourth "
            "bed is being buried by silt, and will be lost unless it is cleaned next year.",
            BODY,
        ),
        Paragraph("1 Method", HEAD),
        Paragraph(
            "Volunteers walked each bed at the lowest tides of April and October. They followed "
            "the same three steps at twenty marked places on every bed:",
            BODY,
        ),
        Paragraph("Lay a frame of one square metre on the bed.", ITEM, bulletText="1."),
        Paragraph("Count the live oysters inside it.", ITEM, bulletText="2."),
        Paragraph("Measure each shell from the hinge to the lip.", ITEM, bulletText="3."),
        Paragraph("2 Results", HEAD),
        Paragraph("2.1 Numbers and growth", SUBHEAD),
        Paragraph(
            "Table 1 shows that Heron Spit is the richest bed, with 47 oysters to the square metre "
            "in autumn. For each season we give the number of oysters and their mean length.",
            BODY,
        ),
        Paragraph("<b>Table 1.</b> Oysters on the four beds, by season", CAPTION),
        counts_table(),
        Paragraph("2.2 Water temperature", SUBHEAD),
        Paragraph(
            "Oysters spawn once the water has passed 15 °C. The creek stayed above that mark from "
            "June to September (Fig. 1), which is five weeks longer than usual.",
            BODY,
        ),
        water_chart(),
        Paragraph("<b>Figure 1.</b> Mean water temperature at the mill sluice", CAPTION),
        PageBreak(),
        Paragraph("3 Work for next year", HEAD),
        Paragraph(
            "Old Ferry is the only bed that shrank. Its oysters are large and old, because larvae "
            "find no clean shell there to settle on. Tables 1 and 2 together explain why most of "
            "the work goes to that bed.",
            BODY,
        ),
        Paragraph("<b>Table 2.</b> Planned work", CAPTION),
        work_table(),
        Paragraph(
            "All work must end before the water warms in June (Figure 1), so that nothing "
            "disturbs the beds while the larvae are settling.",
            BODY,
        ),
    ]


def furniture(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawString(76, A4[1] - 40, "Saltmarsh Creek Trust: an invented report")
    canvas.drawCentredString(A4[0] / 2, 36, f"Page {document.page}")


def example():
    file = io.BytesIO()
    margins = {"leftMargin": 70, "rightMargin": 70, "topMargin": 56, "bottomMargin": 56}
    about = {"title": TITLE, "author": "Saltmarsh Creek Trust", "lang": "en-GB"}
    document = SimpleDocTemplate(file, pagesize=A4, invariant=True, **margins, **about)
    document.build(story(), onFirstPage=furniture, onLaterPages=furniture)
    return file.getvalue()


if __name__ == "__main__":
    os.environ["SOURCE_DATE_EPOCH"] = "1730800800"  # The report's date: 5 November 2024.
    PATH.write_bytes(example())
