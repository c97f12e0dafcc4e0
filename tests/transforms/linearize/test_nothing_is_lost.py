"""Any outline, under any options: no text is lost or reordered, and the limit holds."""

import re
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.outline import Block, Figure, Mark, Metadata, Outline
from schemas.place import Place
from schemas.table import Cell, Table
from transforms.text.words import count_words

# Every word of an outline is a different number, and they ascend in reading order.
WORD = re.compile(r"\d{5}")
ENDS = ["both", "start", "end", "inner-both", "inner-start", "inner-end"]


def random_outline(random):
    numbers = count(10000)

    def text(most):
        letter = random.choice(["w", "W", "語", ""])
        gaps = random.choices([" ", " ", " ", ". ", "。", "\n"], k=random.randint(1, most))
        return "".join(f"{letter}{next(numbers)}{gap}" for gap in gaps).strip()

    def table():
        height, width, cells, taken = random.randint(1, 7), random.randint(1, 5), [], set()
        marked = random.choice([0, 0.3, 1])
        for row, col in ((r, c) for r in range(height) for c in range(width)):
            down, across = random.choice([1, 1, 1, 2]), random.choice([1, 1, 1, 2, width])
            covered = {(row + r, col + c) for r in range(down) for c in range(across)}
            if covered & taken or random.random() < 0.2:
                continue
            taken |= covered
            words = text(random.choice([1, 1, 1, 2, 3, 60]))
            is_header, indent = random.random() < marked, random.choice([0, 0, 1, 2])
            cells.append(Cell(row, col, words, down, across, is_header, indent=indent))
        return Table(cells)

    blocks = []
    for _ in range(random.randint(1, 12)):
        kind = random.choice("heading paragraph item item term code table figure".split())
        block = Block(kind, text(random.choice([2, 5, 90])), "x", Place(), random.randint(1, 4))
        block.depth = random.randint(0, 2)
        block.marks = (Mark("link", 0, len(block.text), "/"),) if random.random() < 0.2 else ()
        block.figure = Figure() if kind == "figure" else None
        if kind == "table":
            block.text, block.marks, block.table = random.choice(["", block.text]), (), table()
        blocks.append(block)
    return Outline(blocks, Metadata(random.choice([None, "Title", "long title " * 30])))


@st.composite
def options(draw):
    tags = draw(st.sampled_from(["plain", "keep", "delete", "token", "kind", "words"]))
    return {
        "split": draw(st.sampled_from(["packed", "leaf", "section", "document"])),
        "max_words": draw(st.sampled_from([None, 10, 17, 40, 300])),
        "tags": tags,
        "tag_ends": draw(st.sampled_from(ENDS)) if tags in ("keep", "token", "kind") else "both",
        "table_style": draw(st.sampled_from(["row", "cell"])),
    }


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=True), options())
def test_nothing_is_lost_or_reordered(convert, random, options):
    outline = random_outline(random)
    result = convert(outline, **options)
    words, headers = [], set()
    tables = iter(result.tables)
    for block in outline.blocks:
        words += WORD.findall(block.text)
        for cell in next(tables)["cells"] if block.table else []:
            words += WORD.findall(cell["text"])
            headers.update(WORD.findall(cell["text"]) if cell["is_header"] else [])
    assert WORD.findall(result.text) == words
    assert set(WORD.findall(result.markdown)) >= set(words)

    # A table's headers move to their values. All else first appears in reading order.
    seen = dict.fromkeys(word for p in result.passages for word in WORD.findall(p["text"]))
    assert set(seen) >= set(words)
    body = set(words) - headers
    assert [word for word in seen if word in body] == [word for word in words if word in body]

    most = options["max_words"] or (100 if options["split"] in ("packed", "leaf") else 10**9)
    assert all(p["word_count"] == count_words(p["text"]) <= most for p in result.passages)
    assert all(p["spans"] for p in result.passages)

    traced = convert(outline, trace=True, **options)
    assert traced.passages == result.passages
    assert set(traced_words(outline, traced)) >= set(words)


def traced_words(outline, traced):
    """Yield the words of each stretch of a passage, having checked it against its source."""
    for passage, stretches in zip(traced.passages, traced.origins, strict=True):
        for start, end, index, cell, offset in stretches:
            block = outline.blocks[index]
            source = block.text if cell is None else block.table.cells[cell].text
            excerpt = passage["text"][start:end]
            assert excerpt.split() == source[offset : offset + end - start].split()
            yield from WORD.findall(excerpt)
