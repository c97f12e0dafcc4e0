"""Calls pdfium once for each of many characters or objects, without a Python loop.

pypdfium2's typed wrappers cost several times more than the work that these calls do, and so does
the conversion of arguments in ctypes. So the functions here declare none: an integer is passed as
a C int, and a handle or an address must first go through `pointer`.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Floats, Ints

pointer: Callable[[int], object] = ctypes.c_void_p.from_param

_ROWS_AT_ONCE = 2048
# From a box's edges to its centre, and to half its sides.
_CENTRE = np.array([[0.5, 0], [0, 0.5], [0.5, 0], [0, 0.5]])
_HALVES = _CENTRE * [[-1], [-1], [1], [1]]
_OUTWARDS = np.array([-1, -1, 1, 1])


@cache
def function(name: str) -> Callable[..., int]:
    """Return a pdfium function that gives a handle as its address."""
    typed = getattr(raw, name)
    is_int = typed.restype in (ctypes.c_int, ctypes.c_uint, ctypes.c_ulong)
    return ctypes.PYFUNCTYPE(typed.restype if is_int else ctypes.c_size_t)(address(typed))


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def pointers(addresses: Ints) -> list[object]:
    return list(map(pointer, addresses.tolist()))


def results(name: str, *arguments: Iterable[object]) -> Ints:
    """Return what a function gives for each row of arguments."""
    return np.fromiter(map(function(name), *arguments), np.intp)


def outputs(
    name: str,
    inputs: Sequence[object],
    count: int,
    dtype: str,
    struct: bool = False,
    owner: object = None,
) -> Floats:
    """Return a row of `count` results for each handle, or for each index into `owner`.

    The function takes a pointer for each result, or with `struct` one pointer for all.
    """
    room, places = _room(count, dtype, struct)
    first = () if owner is None else (repeat(owner),)
    found = np.empty((len(inputs), count))
    for start in range(0, len(inputs), _ROWS_AT_ONCE):
        batch = inputs[start : start + _ROWS_AT_ONCE]
        room[: len(batch)] = 0
        list(map(function(name), *first, batch, *places))
        found[start : start + len(batch)] = room[: len(batch)]
    found[~np.isfinite(found)] = 0
    return found


@cache
def _room(count: int, dtype: str, struct: bool) -> tuple[NDArray[Any], list[list[object]]]:
    """Return an array for pdfium to write to, and pointers to its rows or to its cells."""
    room = np.zeros((_ROWS_AT_ONCE, count), dtype)
    cells = room.ctypes.data + room.itemsize * np.arange(room.size).reshape(room.shape)
    return room, [pointers(column) for column in cells.T[: 1 if struct else count]]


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
    owner, handle = ("FPDFFormObj", pointer(form)) if form else ("FPDFPage", page.raw)
    every = range(function(f"{owner}_CountObjects")(handle))
    indexes = map(ctypes.c_ulong, every) if form else every
    objects = results(f"{owner}_GetObject", repeat(handle), indexes)
    return objects, results("FPDFPageObj_GetType", pointers(objects))


def object_bounds(objects: Ints, matrix: Floats) -> Floats:
    return transform_boxes(outputs("FPDFPageObj_GetBounds", pointers(objects), 4, "f4"), matrix)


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
    twice = matrix[:, [0, 1, 0, 1]]
    edges: Floats = boxes @ (_CENTRE @ twice[:2])
    edges += twice[2]
    edges += np.abs(boxes @ _HALVES) @ (np.abs(twice[:2]) * _OUTWARDS)
    return edges
