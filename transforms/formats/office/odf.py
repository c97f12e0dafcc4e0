"""OpenDocument texts and presentations. Signs are put in their XML for what anydoc passes over."""

from lxml import etree

from transforms.formats.draft import Draft
from transforms.formats.office.model import parse_model, text_draft
from transforms.formats.office.signs import END, HEADER, LOWERED, NEW_SLIDE, RAISED, TITLE
from transforms.formats.office.slides import signed_slides, slides_draft
from transforms.formats.open_document import StyleSheet, shown_text
from transforms.formats.package import Element, Package, attribute, part_name, remove
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.limits import Limits

_DRAW = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
_OTHER_SECTIONS = ("numbered-paragraph", "table-index", "object-index", "user-index")
_SIGN_FRAME = (
    f'<frame xmlns="{_DRAW}" xmlns:p="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0" '
    f'p:class="title"><text-box><p xmlns="{_TEXT}">{NEW_SLIDE}</p></text-box></frame>'
)


@reporting_damage()
def read_odt(data: bytes, limits: Limits) -> Draft:
    """Read an OpenDocument text."""
    package = Package(data, limits)
    content, _ = _mended(package)
    # anydoc passes over shapes that are anchored to a page, and over some kinds of section.
    for shape in content.findall(f"{{*}}body/{{*}}text/{{{_DRAW}}}*"):
        shape.addprevious(holder := etree.Element(f"{{{_TEXT}}}p"))
        holder.append(shape)
    for section in content.iter(*(f"{{{_TEXT}}}{name}" for name in _OTHER_SECTIONS)):
        section.tag = f"{{{_TEXT}}}section"
    # It reads the text of a frame, but not that of a drawn shape.
    for shape in list(content.iter(f"{{{_DRAW}}}custom-shape", f"{{{_DRAW}}}rect")):
        box = etree.Element(f"{{{_DRAW}}}text-box")
        box.extend(list(shape.iterchildren(f"{{{_TEXT}}}*")))
        shape.tag = f"{{{_DRAW}}}frame"
        shape.append(box)
    draft = Draft(metadata=package_properties(package))
    if "styles.xml" in package:
        pages = package.xml("styles.xml").iter("{*}master-page")
        draft.furniture = [shown_text(line) for page in pages for line in page.iter("{*}p")]
    return text_draft(parse_model(package.repacked(), "odt"), draft)


@reporting_damage()
def read_odp(data: bytes, limits: Limits) -> Draft:
    """Read an OpenDocument presentation."""
    package = Package(data, limits)
    content, styles = _mended(package)
    _show_chart_data(package, content)
    # A table on a slide is followed by a picture of itself.
    for preview in content.findall(".//{*}frame[{*}table]/{*}image"):
        remove(preview)
    shown = []
    for page in content.iterfind("{*}body/{*}presentation/{*}page"):
        shown.append(styles.value(page, "visibility") != "hidden")
        _tidy_slide(page)
        page.insert(0, etree.fromstring(_SIGN_FRAME))
    draft = Draft(metadata=package_properties(package))
    draft.furniture = [shown_text(footer) for footer in content.iter("{*}footer-decl")]
    model = parse_model(package.repacked(), "odp")
    return slides_draft(model, signed_slides(model), shown, draft)


def _tidy_slide(page: Element) -> None:
    for number in page.iter("{*}page-number"):
        number.text = None
    # LibreOffice starts a new list at each change of level, within items that have no text.
    for listing in page.findall(".//{*}text-box/{*}list"):
        _join_levels(listing)


def _join_levels(listing: Element) -> None:
    """Move a list that continues the one before it into that one, at its level."""
    before = listing.getprevious()
    if before is None or before.tag != listing.tag or not len(before) or not len(listing):
        return
    first, *others = listing
    inner = first.find("{*}list")
    if inner is not None and first.find("{*}p") is None:
        before[-1].append(inner)
        _join_levels(inner)
        before.extend(others)
        remove(listing)


def _show_chart_data(package: Package, content: Element) -> None:
    """Put the table of values that a chart stores in place of the chart."""
    for chart in content.findall(".//{*}frame/{*}object"):
        name = part_name("", attribute(chart, "href") + "/content.xml")
        table = package.xml(name).find(".//{*}chart/{*}table") if name in package else None
        if table is not None:
            etree.strip_elements(table, f"{{{_DRAW}}}g")
            chart.addprevious(table)


def _mended(package: Package) -> tuple[Element, StyleSheet]:
    content = package.xml("content.xml")
    styles = StyleSheet(content.iter("{*}style"))
    for element in list(content.iter(f"{{{_TEXT}}}span", f"{{{_TEXT}}}p", f"{{{_TEXT}}}section")):
        position = styles.value(element, "text-position")
        if "none" in (styles.value(element, "display"), attribute(element, "display")):
            element.clear(keep_tail=True)
        elif position and not position.startswith("0") and element.text:
            sign = LOWERED if position.startswith(("sub", "-")) else RAISED
            element.text = f"{sign}{element.text}{END}"
        elif styles.named_style(element) == "Title":
            element.text = TITLE + (element.text or "")
    for unseen in list(content.iter("{*}annotation", "{*}ruby-text")):
        unseen.clear(keep_tail=True)
    for line in content.iterfind(".//{*}table-header-rows//{*}p"):
        line.text = HEADER + (line.text or "")
    package.replace("content.xml", content)
    return content, styles
