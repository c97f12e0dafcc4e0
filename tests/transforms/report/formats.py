"""A small document of each kind of format. Every one says when the ferry leaves."""

from email.message import EmailMessage

import docx
import openpyxl
import pptx

from tests.transforms.formats.office.making import stored

SENTENCE = "The first ferry leaves at seven, and takes bicycles at no charge in summer."


def letter():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour office"
    document.add_paragraph(SENTENCE)
    return stored(document)


def slides():
    deck = pptx.Presentation()
    for text in ("Welcome aboard", SENTENCE):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text
    return stored(deck)


def workbook():
    book = openpyxl.Workbook()
    book.active.append([SENTENCE])
    sheet = book.create_sheet("Fares")
    for row in (["Route", "Adults", "Children"], ["North pier", 12, 6], ["Fish quay", 9, 4]):
        sheet.append(row)
    return stored(book)


def mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "office@example.org", "Timetable"
    message.set_content(SENTENCE)
    message.add_attachment("The lighthouse keeper is on leave until March.", filename="note.txt")
    return message.as_bytes()


def saved_page():
    message = EmailMessage()
    message["Snapshot-Content-Location"] = "https://example.org/ferry"
    message.set_content(f"<title>Ferry</title><article><p>{SENTENCE}</article>", subtype="html")
    message.make_related()
    return message.as_bytes()


def one_of_each():
    return {
        "a.docx": letter(),
        "a.pptx": slides(),
        "a.xlsx": workbook(),
        "a.eml": mail(),
        "a.mhtml": saved_page(),
        "a.md": f"# Ferry\n\n{SENTENCE}\n".encode(),
        "a.txt": SENTENCE.encode(),
    }
