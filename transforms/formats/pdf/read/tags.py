"""What a tagged PDF says that each piece of its text is."""

from collections.abc import Mapping

import numpy as np
import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.page import ElementTag, Role, Tags
from transforms.formats.pdf.read.pdfium_calls import (
    address,
    display_matrix,
    function,
    object_bounds,
    page_objects,
    string,
)

# The elements that make a block. Others take the role of the one around them.
ROLES = {
    **dict.fromkeys(["P", "BlockQuote", "TOCI", "BibEntry"], Role.TEXT),
    **dict.fromkeys(["H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"], Role.HEADING),
    **dict.fromkeys(["TD", "TH"], Role.TABLE),
    **dict.fromkeys(["Note", "FENote"], Role.NOTE),
    "LI": Role.ITEM,
    "Code": Role.CODE,
    "Caption": Role.CAPTION,
    "Figure": Role.FIGURE,
}
_DEEPEST = 40


def read_tags(page: pypdfium2.PdfPage, roles: Mapping[str, Role] = ROLES) -> Tags | None:
    """Return the tag of each text object, or None if the page has no tags."""
    by_content: dict[int, ElementTag] = {}
    tree = raw.FPDF_StructTree_GetForPage(page)
    count, child = (
        function("FPDF_StructElement_CountChildren", "ip"),
        function("FPDF_StructElement_GetChildAtIndex", "ppi"),
    )
    content_id = function("FPDF_StructElement_GetChildMarkedContentID", "ipi")
    kind_of = function("FPDF_StructElement_GetType", "ippi")

    def visit(element: int, tag: ElementTag, depth: int) -> None:
        name = string(lambda buffer, size: kind_of(element, address(buffer), size), length=32)
        role = roles.get(name)
        if name == "TR":
            tag = tag._replace(row=element)
        elif role is not None and not (tag.block and _is_inner(role, tag.role)):
            tag = ElementTag(role, name, element, tag.row)
        for index in range(count(element) if depth < _DEEPEST else 0):
            if inner := child(element, index):
                visit(inner, tag, depth + 1)
            elif (content := content_id(element, index)) >= 0:
                by_content[content] = tag

    for index in range(raw.FPDF_StructTree_CountChildren(tree)):
        if root := address(raw.FPDF_StructTree_GetChildAtIndex(tree, index)):
            visit(root, ElementTag(Role.TEXT), 0)
    raw.FPDF_StructTree_Close(tree)
    if not by_content:
        return None
    objects, kinds = page_objects(page)
    texts = objects[kinds == raw.FPDF_PAGEOBJ_TEXT].tolist()
    contents = np.fromiter(map(function("FPDFPageObj_GetMarkedContentID", "ip"), texts), int)
    # Running heads are outside the tree.
    outside = ElementTag(Role.FURNITURE)
    tags = [by_content.get(content, outside) for content in contents.tolist()]
    return Tags(object_bounds(texts, display_matrix(page)), tags)


def _is_inner(role: Role, around: Role) -> bool:
    """Tell a paragraph in a cell or an item, or code in a sentence, from a block of its own."""
    return role is Role.CODE or (role is Role.TEXT and around is not Role.TEXT)
