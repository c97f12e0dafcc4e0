"""What a tagged PDF says that each piece of its text is."""

from collections.abc import Mapping
from ctypes import c_ulong

import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.page import ElementTag, Role, Tags
from transforms.formats.pdf.read.pdfium_calls import (
    address,
    display_matrix,
    function,
    object_bounds,
    page_objects,
    pointer,
    pointers,
    results,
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
        function("FPDF_StructElement_CountChildren"),
        function("FPDF_StructElement_GetChildAtIndex"),
    )
    content_id = function("FPDF_StructElement_GetChildMarkedContentID")
    kind_of = function("FPDF_StructElement_GetType")

    def visit(element: int, tag: ElementTag, depth: int) -> None:
        handle = pointer(element)
        name = string(lambda buffer, size: kind_of(handle, buffer, c_ulong(size)), length=32)
        role = roles.get(name)
        if name == "TR":
            tag = tag._replace(row=element)
        elif role is not None and not (tag.block and _is_inner(role, tag.role)):
            tag = ElementTag(role, name, element, tag.row)
        for index in range(count(handle) if depth < _DEEPEST else 0):
            if inner := child(handle, index):
                visit(inner, tag, depth + 1)
            elif (content := content_id(handle, index)) >= 0:
                by_content[content] = tag

    for index in range(raw.FPDF_StructTree_CountChildren(tree)):
        if root := address(raw.FPDF_StructTree_GetChildAtIndex(tree, index)):
            visit(root, ElementTag(Role.TEXT), 0)
    raw.FPDF_StructTree_Close(tree)
    if not by_content:
        return None
    objects, kinds = page_objects(page)
    texts = objects[kinds == raw.FPDF_PAGEOBJ_TEXT]
    contents = results("FPDFPageObj_GetMarkedContentID", pointers(texts))
    # Running heads are outside the tree.
    outside = ElementTag(Role.FURNITURE)
    tags = [by_content.get(content, outside) for content in contents.tolist()]
    return Tags(object_bounds(texts, display_matrix(page)), tags)


def _is_inner(role: Role, around: Role) -> bool:
    """Tell a paragraph in a cell or an item, or code in a sentence, from a block of its own."""
    return role is Role.CODE or (role is Role.TEXT and around is not Role.TEXT)
