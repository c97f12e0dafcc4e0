"""PowerPoint files since 2007. Signs are put in their XML, since anydoc's model has no slides."""

import posixpath

from lxml import etree

from transforms.formats.draft import Draft
from transforms.formats.office.model import parse_model
from transforms.formats.office.signs import END, HEADER, LOWERED, NEW_SLIDE, RAISED, TITLE
from transforms.formats.office.slides import signed_slides, slides_draft
from transforms.formats.package import Element, Package, attribute, remove
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.limits import Limits

_SIGN_SHAPE = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"><txBody>'
    '<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main">'
    f"<r><t>{NEW_SLIDE}</t></r></p></txBody></sp>"
)
_TRUE = ("1", "true")
# A text box serves as the title if it is this short, and starts in this top share of the slide.
_LONGEST_TITLE, _TITLE_ZONE = 100, 0.2


@reporting_damage()
def read_pptx(data: bytes, limits: Limits) -> Draft:
    """Read a PowerPoint file."""
    package = Package(data, limits)
    main = package.main_part()
    presentation, relations = package.xml(main), package.relations(main)
    height = max((int(size.get("cy", 0)) for size in presentation.iter("{*}sldSz")), default=0)
    draft, shown = Draft(metadata=package_properties(package)), []
    layouts: set[str] = set()
    for entry in presentation.iterfind("{*}sldIdLst/{*}sldId"):
        name = relations[attribute(entry, "id")].part
        slide = package.xml(name)
        shown.append(slide.get("show", "1") in _TRUE)
        draft.furniture += _footers(slide) if shown[-1] else []
        layouts.update(
            posixpath.basename(each).lower() for each in package.related(name, "slideLayout")
        )
        _sign_slide(slide, height)
        package.replace(name, slide)
    if not shown:
        return draft

    def is_unused(part: str) -> bool:
        return (
            "/slidelayouts/" in part
            and posixpath.basename(part).removesuffix(".rels") not in layouts
        )

    model = parse_model(package.repacked(is_unused), "pptx")
    return slides_draft(model, signed_slides(model), shown, draft)


def _footers(slide: Element) -> list[str]:
    holders = slide.iterfind(".//{*}ph[@type='ftr']")
    return [_text(shape) for holder in holders for shape in holder.iterancestors("{*}sp")]


def _text(shape: Element) -> str:
    return "".join(text.text or "" for text in shape.iter("{*}t")).strip()


def _sign_slide(slide: Element, height: int) -> None:
    for name in list(slide.iter("{*}cNvPr")):
        if name.get("hidden") in _TRUE:
            remove(list(name.iterancestors())[1])
    for style in slide.iterfind(".//{*}r/{*}rPr[@baseline]"):
        shift, text = float(style.get("baseline", "0").rstrip("%")), style.getnext()
        if shift and text is not None:
            text.text = f"{RAISED if shift > 0 else LOWERED}{text.text or ''}{END}"
    for table in slide.iter("{*}tbl"):
        if any(style.get("firstRow") in _TRUE for style in table.iterchildren("{*}tblPr")):
            for text in table.findall("{*}tr")[0].iter("{*}t"):
                text.text = HEADER + (text.text or "")
    shapes = next(slide.iter("{*}spTree"))
    if (title := _title_box(shapes, height)) is not None:
        text = next(title.iter("{*}t"))
        text.text = TITLE + (text.text or "")
    shapes.insert(0, etree.fromstring(_SIGN_SHAPE))


def _title_box(shapes: Element, height: int) -> Element | None:
    """Return the text box that stands for the title of a slide without one."""
    boxes: list[tuple[int, int, Element]] = []
    for shape in shapes.iterchildren("{*}sp"):
        if not _text(shape):
            continue
        if any(holder.get("type") in ("title", "ctrTitle") for holder in shape.iter("{*}ph")):
            return None
        if (corner := shape.find("{*}spPr/{*}xfrm/{*}off")) is not None:
            boxes.append((int(corner.get("y", 0)), len(boxes), shape))
    if not boxes:
        return None
    top, _, shape = min(boxes)
    # It may hold a subtitle too.
    is_brief = sum(bool(_text(line)) for line in shape.iter("{*}p")) <= 2
    fits = top < _TITLE_ZONE * height and len(_text(shape)) <= _LONGEST_TITLE
    return shape if is_brief and fits else None
