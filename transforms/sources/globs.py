"""Globs that are matched a name at a time, so that a walk knows which folders to enter."""

import os
from fnmatch import fnmatch

Names = tuple[str, ...]
# What is left of some globs after the start of a path.
Globs = frozenset[Names]


def names_of(path: str) -> Names:
    """Split a path or a glob."""
    return tuple(name for name in path.replace(os.sep, "/").split("/") if name)


def after(globs: Globs, name: str) -> Globs:
    """Return what is left of the globs one name further down."""
    left = set()
    for parts in globs:
        if not parts:
            left.add(parts)
        elif parts[0] == "**":
            left |= {parts, *after(frozenset([parts[1:]]), name)}
        elif name == parts[0] or fnmatch(name, parts[0]):
            left.add(parts[1:])
    return frozenset(left)


def matches(globs: Globs, names: Names) -> bool:
    """Say whether one of the globs matches a path, or a folder above it."""
    for name in names:
        if not globs or () in globs:
            break
        globs = after(globs, name)
    return () in globs
