import pytest

import transforms


@pytest.fixture(scope="session")
def read():
    """Return a function from a table's rows, and the markup around it, to the document's rows.

    Cells are parted by "|". "3>Text" spans three columns, and leading spaces indent a label.
    """

    def cell(text):
        span, _, rest = text.partition(">") if text[1:2] == ">" else ("1", "", text)
        indent = 10 * (len(rest) - len(rest.lstrip()))
        return f'<td colspan={span} style="padding-left:{indent}px">{rest.strip()}</td>'

    def run(*rows, above="", language="en"):
        body = "".join(f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows)
        html = f'<html lang="{language}"><body>{above}<table>{body}</table></body></html>'
        return transforms.extract(html, content="all")

    return run
