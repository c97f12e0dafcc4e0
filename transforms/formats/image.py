"""Pictures of pages."""

from transforms.formats.format import Format

FORMATS: list[Format] = []
