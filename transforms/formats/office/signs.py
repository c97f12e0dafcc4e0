"""Carries through anydoc what its model has no place for, as signs within the text.

The signs are Unicode noncharacters, which are reserved for a program's own use.
"""

# These enclose a raised or lowered text, or a paragraph's font size in points.
RAISED, LOWERED, SIZE, END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
# These open the title of a document or slide, and a cell in a header row.
TITLE, HEADER = "\ufdd4", "\ufdd5"
# This and END enclose the name of a system of numerals, and a number to write in it.
NUMERAL = "\ufdd6"
# A paragraph of this alone starts a slide.
NEW_SLIDE = "\ufdd7"
