"""Makes the Word file and the spreadsheet in examples/, and a presentation for the tests.

Run as a module, it writes the examples again. It also has LibreOffice save all three in the other
formats, into saved/.
"""

import datetime
import gzip
import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font
from pptx.util import Cm

EXAMPLES = Path(__file__).parents[4] / "examples"
SAVED = Path(__file__).with_name("saved")
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
CHANGE = 'w:author="Harbour office" w:date="2025-03-01T09:00:00Z"'
CREATED = datetime.datetime(2025, 3, 3, 9)


def saved(name):
    """Return a file as LibreOffice saved it."""
    return gzip.decompress((SAVED / f"{name}.gz").read_bytes())


def stored(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def with_parts(data, changes):
    """Return a zip file with some parts changed by functions, or added as bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", 8) as new:
        for name in dict.fromkeys([*old.namelist(), *changes]):
            change = changes.get(name, lambda content: content)
            new.writestr(name, change(old.read(name)) if callable(change) else change)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_xml(document, content, tag="p"):
    """Add a paragraph or table to a Word file, given its inner XML."""
    element = parse_xml(f'<w:{tag} {W} xmlns:v="urn:schemas-microsoft-com:vml">{content}</w:{tag}>')
    document.element.body.sectPr.addprevious(element)


def add_clause(document, level, text):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
    add_xml(document, f"<w:pPr>{numbering}</w:pPr>{run(text)}")


def add_numbering(document):
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{400 * (level + 1)}" w:hanging="400"/>'
        "</w:pPr></w:lvl>"
        for level, (kind, text) in enumerate([("decimal", "%1."), ("lowerLetter", "(%2)")])
    )
    root = document.part.numbering_part.element
    root.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    root.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))


def add_footnote(document, text):
    notes = (
        '<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
        '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
        f'<w:footnote w:id="2"><w:p><w:r><w:footnoteRef/></w:r>{run(text)}</w:p></w:footnote>'
    )
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    content = f"<w:footnotes {W}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), kind, content, document.part.package)
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    document.part.relate_to(part, relation)
    return '<w:r><w:footnoteReference w:id="2"/></w:r>'


def mooring_rules():
    document = docx.Document()
    properties = document.core_properties
    properties.author, properties.created = "Saltmarsh Harbour Office", CREATED
    properties.comments = properties.last_modified_by = ""
    document.sections[0].header.paragraphs[0].text = "Saltmarsh Harbour, 2025 season"
    add_numbering(document)
    document.add_heading("Mooring rules", 0)
    document.add_heading("Berths", 1)
    add_xml(
        document,
        run("A berth is let for ")
        + f'<w:del w:id="1" {CHANGE}><w:r><w:delText>six</w:delText></w:r></w:del>'
        + f'<w:ins w:id="2" {CHANGE}>{run("twelve")}</w:ins>'
        + run(" months at a time.")
        + add_footnote(document, "The year starts on 1 April.")
        + run(" Check this with the board.", "<w:vanish/>"),
    )
    document.add_comment(document.paragraphs[-1].runs[0], "Agreed in March?", "Harbour office")
    add_clause(document, 0, "Every boat shows its berth number on the bow.")
    add_clause(document, 0, "The owner tells the office before:")
    add_clause(document, 1, "leaving for more than a week;")
    add_clause(document, 1, "lending the berth to another boat.")
    document.add_paragraph("The inner basin dries at low water, and has two further rules.")
    add_clause(document, 0, "Boats there must be able to take the ground.")
    add_clause(document, 0, "Engines stay off until the boat is afloat.")
    document.add_heading("Fees", 1)
    document.add_paragraph("Table 1. Monthly fees in pounds, by length of boat", "Caption")
    table = document.add_table(4, 5, "Table Grid")
    rows = [
        ["Length", "Pontoon", "", "Buoy", ""],
        ["", "Summer", "Winter", "Summer", "Winter"],
        ["Up to 6 m", "140", "85", "70", "40"],
        ["Over 6 m", "210", "130", "105", "60"],
    ]
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((0, 3), (0, 4))]:
        table.cell(*first).merge(table.cell(*last))
    for row, texts in enumerate(rows):
        for col, text in enumerate(texts):
            if text:
                table.cell(row, col).paragraphs[0].add_run(text).bold = row < 2
    document.add_paragraph().add_run("Dredging levy").bold = True
    add_xml(
        document,
        run("The levy pays for lifting about 10")
        + run("4", '<w:vertAlign w:val="superscript"/>')
        + run(" tonnes of silt a year, and is a tenth of the fee."),
    )
    notice = run("In a gale, call the office on channel 12.")
    box = f"<w:txbxContent><w:p>{notice}</w:p></w:txbxContent>"
    shape = f'<v:rect style="width:300pt;height:30pt"><v:textbox>{box}</v:textbox></v:rect>'
    add_xml(document, f"<w:r><w:pict>{shape}</w:pict></w:r>")
    return stored(document)


def harbour_accounts():
    book = openpyxl.Workbook()
    book.properties.creator, book.properties.created = "Saltmarsh Harbour Office", CREATED
    book.properties.title = "Harbour accounts"
    income = book.active
    income.title = "Income"
    for row in [
        ["Income and costs"],
        ["(in thousands of pounds)"],
        [],
        [None, "2023", None, "2024", None, "Workings"],
        [None, "Summer", "Winter", "Summer", "Winter"],
        ["Moorings", 1204.4, 610, 1311.5, 655, 0.37],
        ["Fuel", 88, 21, 93, 19],
        [],
        ["Dredging", -310, -42, -355, -40],
        ["Source: the harbour's ledgers."],
        [],
        ["Use of berths"],
        ["Counted on", "Berths taken", "Share"],
        [datetime.date(2024, 7, 1), 188, 0.94],
        [datetime.date(2024, 12, 2), 117, 0.585],
    ]:
        income.append(row)
    income.merge_cells("B4:C4")
    income.merge_cells("D4:E4")
    income.column_dimensions["A"].width, income.column_dimensions["F"].hidden = 26, True
    income.column_dimensions["B"].width = 14
    income["B6"].comment = Comment("Includes visitors?", "Harbour office")
    for row in income["B6:E9"]:
        for cell in row:
            cell.number_format = "#,##0;(#,##0)"
    for number in (14, 15):
        income.cell(number, 1).number_format = "d mmm yyyy"
        income.cell(number, 3).number_format = "0.0%"
    for number in (1, 4, 5, 12, 13):
        for cell in income[number]:
            cell.font = Font(bold=True)
    income["B4"].alignment = income["D4"].alignment = Alignment(horizontal="center")
    drafts = book.create_sheet("Drafts")
    drafts.sheet_state, drafts["A1"] = "hidden", "Not yet agreed"
    prices = book.create_sheet("Prices")
    for row in [
        ["Service", "Price", None, "Fuel", "Per litre"],
        ["Hoist", 120, None, "Diesel", 1.5],
        ["Slipway", 15, None, "Petrol", 1.725],
        ["Hull wash", 45],
    ]:
        prices.append(row)
    for cell in (*prices["B"][1:], *prices["E"][1:]):
        cell.number_format = '"£"0.00'
    return stored(book)


def season_review():
    deck = pptx.Presentation()
    deck.core_properties.author = deck.core_properties.last_modified_by = "Saltmarsh Harbour Office"

    def slide(layout, title):
        made = deck.slides.add_slide(deck.slide_layouts[layout])
        if title:
            made.shapes.title.text = title
        return made

    slide(0, "Season review").placeholders[1].text = "Saltmarsh Harbour"
    works = slide(1, "Works")
    works.placeholders[1].text = "Dredging\nInner basin\nNew pontoon"
    works.placeholders[1].text_frame.paragraphs[1].level = 1
    works.notes_slide.notes_text_frame.text = "Mention the delay in May."
    slide(5, "Draft budget").element.set("show", "0")
    table = slide(5, "Visitors").shapes.add_table(3, 3, Cm(2), Cm(5), Cm(18), Cm(4)).table
    rows = [["Month", "Yachts", "Motor boats"], ["July", "310", "95"], ["August", "342", "88"]]
    for row, texts in enumerate(rows):
        for col, text in enumerate(texts):
            table.cell(row, col).text = text
    box = slide(6, None).shapes.add_textbox(Cm(2), Cm(10), Cm(18), Cm(2))
    box.text_frame.text = "Questions go to the harbour office."
    return stored(deck)


def main():
    files = {
        "mooring-rules.docx": (mooring_rules(), ["doc", "odt", "rtf"]),
        "harbour-accounts.xlsx": (harbour_accounts(), ["xls", "ods"]),
        "season-review.pptx": (season_review(), ["ppt", "odp"]),
    }
    SAVED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, (data, suffixes) in files.items():
            source = Path(folder if name.endswith("pptx") else EXAMPLES, name)
            source.write_bytes(data)
            for suffix in suffixes:
                profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
                command = ["soffice", profile, "--headless", "--convert-to", suffix, source]
                subprocess.run([*command, "--outdir", folder], check=True)
                made = Path(folder, f"{source.stem}.{suffix}")
                (SAVED / f"{made.name}.gz").write_bytes(gzip.compress(made.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
