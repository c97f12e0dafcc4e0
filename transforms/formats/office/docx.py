"""Word files since 2007. Their XML is first mended where anydoc would misread it."""

import re
from collections import Counter

from lxml import etree

from schemas.outline import Notice
from transforms.formats.draft import Draft
from transforms.formats.office.model import parse_model, text_draft
from transforms.formats.office.numerals import sign_numerals
from transforms.formats.office.signs import END, HEADER, LOWERED, RAISED, SIZE, TITLE
from transforms.formats.package import Element, Package, attribute, local_name, remove
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.limits import Limits

_SCRIPT_SIGNS = {"superscript": RAISED, "subscript": LOWERED}
# The characters of two symbol fonts that carry meaning in running text.
_SYMBOLS = {
    "Symbol": dict(
        zip(
            "abcdefghiklmnpqrstuwxyzDFGLPQSWY\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xd2\xd3\xd4-",
            "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΨ≤∞→°±≥×÷≠≈®©™−",
            strict=True,
        )
    ),
    "Wingdings": dict(zip("\xfc\xfb\xfe\xfd\x78\xa8\x6f\x71\xe0", "✓✗☑☒☒☐☐☐→", strict=True)),
}
_MENDED = (
    "vanish del moveFrom vertAlign noBreakHyphen sym ruby tblHeader checkBox txbxContent sdtContent"
).split()
_PAGE_FIELD = re.compile(r"\s*(?:NUM|SECTION)?PAGES?\b")
_LIVE_TEXT = "*[local-name() != 'del' and local-name() != 'moveFrom']//*[local-name() = 't']"
# A paragraph that is this much larger than the body may be a heading.
_LARGER = 1.15


@reporting_damage()
def read_docx(data: bytes, limits: Limits) -> Draft:
    """Read a Word file."""
    package = Package(data, limits)
    main = package.main_part()
    draft = Draft(metadata=package_properties(package))
    styles = [package.xml(name) for name in package.related(main, "styles")]
    for name in [main, *package.related(main, "footnotes", "endnotes")]:
        root = package.xml(name)
        changes = _mend(root) + _sign_paragraphs(root, styles[0] if styles else None)
        if changes:
            package.replace(name, root)
    for name in package.related(main, "numbering"):
        if sign_numerals(root := package.xml(name)):
            package.replace(name, root)
    for name in sorted(package.related(main, "header", "footer"), key=lambda name: "foot" in name):
        draft.furniture += map(_running_text, package.xml(name).iter("{*}p"))
    text_draft(parse_model(package.repacked(), "docx"), draft)
    for name in package.related(main, "aFChunk"):
        _add_chunk(package.read(name), name, draft, limits)
    return draft


def _add_chunk(data: bytes, name: str, draft: Draft, limits: Limits) -> None:
    """Add a file that a program put in for Word to convert when it opens the document."""
    if name.lower().endswith((".htm", ".html", ".xhtml", ".mht", ".mhtml")):
        from transforms.formats.html.parse import parse_html
        from transforms.formats.mail.saved_page import saved_page

        html = saved_page(data)[0] if ".mht" in name.lower() else data
        draft.trees.append((parse_html(html, limits), None))
    else:
        message = f"the inserted file {name} was not read; save the document again in Word"
        draft.warnings.append(Notice("embedded_file", message))


def _mend(root: Element) -> int:
    """Remove what Word does not show, and spell out what anydoc drops. Count the changes."""
    changes = 0
    for element in list(root.iter(*(f"{{*}}{name}" for name in _MENDED))):
        name, parent = local_name(element), element.getparent()
        owner = parent.getparent() if parent is not None else None
        if owner is not None and attribute(element, "val") not in ("0", "false", "off"):
            changes += _mend_one(element, name, owner)
    return changes


def _mend_one(element: Element, name: str, owner: Element) -> bool:
    """`owner` is the element's grandparent: the run or row, if the element is its property."""
    match name, local_name(owner):
        case ("vanish", "r") | ("del", "tr"):
            remove(owner)
        case "del" | "moveFrom", "pPr":
            # A deleted item takes no number.
            paragraph = next(owner.iterancestors())
            if not paragraph.xpath(_LIVE_TEXT):
                remove(paragraph)
        case "vertAlign", "r" if sign := _SCRIPT_SIGNS.get(attribute(element, "val")):
            for text in owner.iterchildren("{*}t"):
                text.text = f"{sign}{text.text or ''}{END}"
        case "tblHeader", "tr":
            _put_sign(owner, HEADER)
        case "sdtContent", "tbl":
            # These rows belong to a form's repeating section.
            for row in list(element):
                next(element.iterancestors()).addprevious(row)
        case "txbxContent", _:
            _move_to_end(element)
        case "noBreakHyphen", _:
            _make_text(element, "-")
        case "sym", _:
            letter = chr(int(attribute(element, "char", "0"), 16) & 0xFF)
            _make_text(element, _SYMBOLS.get(attribute(element, "font"), {}).get(letter, ""))
        case "ruby", _:
            _make_text(
                element, "".join(t.text or "" for t in element.iterfind("{*}rubyBase//{*}t"))
            )
        case "checkBox", "fldChar":
            states = element.findall("{*}checked") or element.findall("{*}default")
            is_ticked = bool(states) and attribute(states[0], "val", "1") in ("1", "true", "on")
            owner.addprevious(box := etree.Element(element.tag))
            _make_text(box, "☑" if is_ticked else "☐")
        case _:
            return False
    return True


def _move_to_end(box: Element) -> None:
    """Move a text box to the end of its paragraph, so that it cuts no sentence in two."""
    holders = [box, *box.iterancestors()]
    for drawing, run, paragraph in zip(holders, holders[1:], holders[2:], strict=False):
        if local_name(run) == "r":
            if local_name(paragraph) == "p":
                etree.SubElement(paragraph, run.tag).append(drawing)
            return


def _make_text(element: Element, text: str) -> None:
    element.clear()
    element.tag, element.text = str(element.tag).rpartition("}")[0] + "}t", text


def _put_sign(element: Element, sign: str) -> None:
    if (text := next(element.iter("{*}t"), None)) is not None:
        text.text = sign + (text.text or "")


def _sign_paragraphs(root: Element, styles: Element | None) -> int:
    """Sign the title and, if no style makes headings, the lines in large type. Count them."""
    names = {
        attribute(style, "styleId"): attribute(style.find("{*}name"), "val").lower()
        for style in (styles.iterchildren("{*}style") if styles is not None else ())
    }
    titles, has_headings = [], False
    for style in root.iterfind("{*}body/{*}p/{*}pPr/{*}pStyle"):
        name = names.get(attribute(style, "val"), "")
        has_headings = has_headings or name.startswith("heading")
        if name == "title":
            titles.append(next(style.iterancestors("{*}p")))
    for paragraph in titles:
        _put_sign(paragraph, TITLE)
    return len(titles) + (0 if has_headings or styles is None else _sign_sizes(root, styles))


def _sign_sizes(root: Element, styles: Element) -> int:
    usual = attribute(styles.find("{*}docDefaults//{*}sz"), "val", "20")
    by_style = {}
    for style in styles.iterchildren("{*}style"):
        if size := attribute(style.find("{*}rPr/{*}sz"), "val"):
            by_style[attribute(style, "styleId")] = size
    usual = by_style.get("Normal", usual)
    sizes, letters = [], Counter[float]()
    for paragraph in root.iterfind("{*}body/{*}p"):
        runs = [run for run in paragraph.iterchildren("{*}r") if run.findtext("{*}t", "").strip()]
        if runs:
            own = by_style.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), usual)
            ends = (attribute(run.find("{*}rPr/{*}sz"), "val", own) for run in (runs[0], runs[-1]))
            points = min(int(size) if size.isdecimal() else 0 for size in ends) / 2
            sizes.append((paragraph, points))
            letters[points] += sum(len(run.findtext("{*}t", "")) for run in runs)
    body = max(letters, key=letters.__getitem__, default=0)
    large = [(paragraph, points) for paragraph, points in sizes if points >= _LARGER * body > 0]
    for paragraph, points in large:
        # As the size that it would have above the 12-point body of a web page.
        _put_sign(paragraph, f"{SIZE}{12 * points / body:.1f}{END}")
    return len(large)


def _running_text(paragraph: Element) -> str:
    """Return a paragraph of a header or footer, without the page number of its last save."""
    pieces, in_page_number = [], False
    for element in paragraph.iterfind(".//{*}r/*"):
        name = local_name(element)
        if name == "instrText":
            in_page_number = in_page_number or bool(_PAGE_FIELD.match(element.text or ""))
        elif attribute(element, "fldCharType") == "end":
            in_page_number = False
        elif name in ("t", "tab", "ptab", "br") and not in_page_number:
            is_own = next(element.iterancestors("{*}p")) is paragraph
            field = attribute(next(element.iterancestors("{*}fldSimple"), None), "instr")
            if is_own and not _PAGE_FIELD.match(field):
                pieces.append(element.text or " ")
    return " ".join("".join(pieces).split())
