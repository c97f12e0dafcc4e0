"""Calls pdfium once for each of many characters or objects, without a Python loop.

pypdfium2's typed wrappers cost several times more than the work that these calls do.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Floats, Ints

_C_TYPES: dict[str, Any] = {"i": ctypes.c_int, "p": ctypes.c_size_t}


@cache
def function(name: str, signature: str) -> Callable[..., int]:
    """Return a pdfium function on plain integers.

    `signature` has a letter for the result, then one for each argument: i for int, p for pointer.
    """
    prototype = ctypes.PYFUNCTYPE(*(_C_TYPES[letter] for letter in signature))
    return prototype(address(getattr(raw, name)))


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def outputs(
    name: str,
    inputs: Sequence[int] | tuple[int, Sequence[int]],
    count: int,
    dtype: str,
    struct: bool = False,
) -> Floats:
    """Return a row of `count` results for each handle, or for each index into one handle.

    The function takes a pointer for each result, or with `struct` one pointer for all.
    """
    columns: list[Iterable[int]]
    if isinstance(inputs, tuple):
        signature, length, columns = "ipi", len(inputs[1]), [repeat(inputs[0]), inputs[1]]
    else:
        signature, length, columns = "ip", len(inputs), [inputs]
    found = np.zeros((length, count), dtype)
    start, step = found.ctypes.data, found.itemsize
    pointers = [
        range(start + place * step, start + found.nbytes, count * step)
        for place in range(1 if struct else count)
    ]
    list(map(function(name, signature + "p" * len(pointers)), *columns, *pointers))
    results = found.astype(float)
    results[~np.isfinite(results)] = 0
    return results


def string(
    getter: Callable[..., int], *arguments: object, encoding: str = "utf-16-le", length: int = 256
) -> str:
    """Call a function that writes a string and returns its size. White space is collapsed."""
    buffer = (raw.FPDF_WCHAR * length)()
    size = getter(*arguments, buffer, 2 * length)
    if size > 2 * length:
        return string(getter, *arguments, encoding=encoding, length=size)
    return " ".join(bytes(buffer)[:size].decode(encoding, "replace").partition("\0")[0].split())


def page_objects(page: pypdfium2.PdfPage, form: int = 0) -> tuple[Ints, Ints]:
    """Return the handles and kinds of the objects of a page, or of one of its form objects."""
    owner, handle = ("FPDFFormObj", form) if form else ("FPDFPage", address(page.raw))
    every = range(function(f"{owner}_CountObjects", "ip")(handle))
    objects = list(map(function(f"{owner}_GetObject", "ppp"), repeat(handle), every))
    kinds = np.fromiter(map(function("FPDFPageObj_GetType", "ip"), objects), np.intp)
    return np.array(objects, np.intp), kinds


def object_bounds(objects: list[int], matrix: Floats) -> Floats:
    return transform_boxes(outputs("FPDFPageObj_GetBounds", objects, 4, "f4"), matrix)


def display_matrix(page: pypdfium2.PdfPage) -> Floats:
    """Return the matrix from PDF space to the page as displayed, for `transform`."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: [[1, 0], [0, -1], [-left, top]],
        90: [[0, 1], [1, 0], [-bottom, -left]],
        180: [[-1, 0], [0, 1], [right, -bottom]],
        270: [[0, -1], [-1, 0], [top, right]],
    }
    return np.array(by_rotation[page.get_rotation()], float)


def transform(points: Floats, matrix: Floats) -> Floats:
    moved: Floats = points @ matrix[:2] + matrix[2]
    return moved


def transform_boxes(boxes: Floats, matrix: Floats) -> Floats:
    """Return the edges around each box, given by two opposite corners, once it is transformed."""
    centres = transform((boxes[:, :2] + boxes[:, 2:]) / 2, matrix)
    halves = np.abs(boxes[:, 2:] - boxes[:, :2]) / 2 @ np.abs(matrix[:2])
    return np.hstack([centres - halves, centres + halves])
