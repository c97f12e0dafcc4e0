"""Chunk one question set with a peer. Run by passages.py, in the peers' own environment.

Usage: chunkers.py docling|langchain DOCUMENTS.parquet PASSAGES.jsonl
Prints the CPU seconds from HTML to chunks, without imports and a warm-up document.
"""

import io
import json
import sys
import time

import pyarrow.parquet as pq


def docling():
    from docling.datamodel.base_models import DocumentStream
    from docling.document_converter import DocumentConverter
    from docling_core.transforms.chunker.hybrid_chunker import HybridChunker

    converter, chunker = DocumentConverter(), HybridChunker()

    def chunks(html):
        document = converter.convert(
            DocumentStream(name="a.html", stream=io.BytesIO(html))
        ).document
        return [chunker.contextualize(chunk) for chunk in chunker.chunk(document)]

    return chunks


def langchain():
    from langchain_text_splitters import HTMLHeaderTextSplitter, RecursiveCharacterTextSplitter

    by_header = HTMLHeaderTextSplitter([(f"h{level}", f"h{level}") for level in range(1, 7)])
    by_size = RecursiveCharacterTextSplitter(chunk_size=500, chunk_overlap=0)

    def chunks(html):
        parts = by_size.split_documents(by_header.split_text(html.decode()))
        return ["\n".join([*part.metadata.values(), part.page_content]) for part in parts]

    return chunks


def timed(work):
    """Return the result and CPU seconds of `work`: the best of five runs, or fewer if slow."""
    times = []
    while len(times) < 5 and sum(times) < 5:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


def main(peer, documents, output):
    chunks = {"docling": docling, "langchain": langchain}[peer]()
    rows = pq.read_table(documents).to_pylist()
    pages = {r["id"]: r["html"].encode() if isinstance(r["html"], str) else r["html"] for r in rows}
    chunks(min(pages.values(), key=len))
    found, seconds = timed(lambda: {doc_id: chunks(html) for doc_id, html in pages.items()})
    print(seconds)
    with open(output, "w", encoding="utf-8") as lines:
        for doc_id, texts in found.items():
            lines.writelines(json.dumps({"doc_id": doc_id, "text": text}) + "\n" for text in texts)


if __name__ == "__main__":
    main(*sys.argv[1:])
