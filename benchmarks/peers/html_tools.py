"""Run one other extractor on a set of pages, in the environment that has it.

    python html_tools.py PEER PAGES.parquet TEXTS.json

Prints the CPU seconds from bytes to text, without imports. Each peer has its default settings,
but for trafilatura's comments, which no set counts as content.
"""

import json
import sys
import time

import pyarrow.parquet as pq


def trafilatura():
    from trafilatura import extract

    return lambda page: extract(page["html"], url=page["url"], include_comments=False)


def rs_trafilatura():
    from rs_trafilatura import extract_bytes

    return lambda page: extract_bytes(page["html"], url=page["url"]).main_content


def resiliparse():
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding

    def run(page):
        html = bytes_to_str(page["html"], detect_encoding(page["html"]))
        return extract_plain_text(html, main_content=True, alt_texts=False, list_bullets=False)

    return run


def magic_html():
    from magic_html import GeneralExtractor
    from trafilatura import html2txt
    from trafilatura.utils import decode_file

    extractor = GeneralExtractor()

    def run(page):
        # It takes text and gives HTML, and must be told which pages are forums.
        kind = "forum" if page["page_type"] == "forum" else "article"
        found = extractor.extract(decode_file(page["html"]), base_url=page["url"], html_type=kind)
        return html2txt(f"<html><body>{found['html']}</body></html>", clean=False)

    return run


def main():
    peer, pages_path, texts_path = sys.argv[1:]
    extract = globals()[peer.replace("-", "_")]()
    pages = pq.read_table(pages_path, columns=["id", "url", "page_type", "html"]).to_pylist()
    texts = {}
    start = time.process_time()
    for page in pages:
        try:
            texts[page["id"]] = extract(page) or ""
        except Exception:
            texts[page["id"]] = ""
    print(time.process_time() - start)
    with open(texts_path, "w", encoding="utf-8") as file:
        json.dump(texts, file)


if __name__ == "__main__":
    main()
