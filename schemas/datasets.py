"""The Arrow schemas of the output datasets."""

import pyarrow as pa

from schemas.records import FORMAT_VERSION

_TEXT, _COUNT = pa.string(), pa.int32()
_TEXTS, _BBOX = pa.list_(_TEXT), pa.list_(pa.float64())
_ORIGIN = {
    "doc_id": _TEXT,
    "source": _TEXT,
    "record": _TEXT,
    "url": _TEXT,
    "content_type": _TEXT,
    "warc_record_id": _TEXT,
    "fetched_at": pa.timestamp("us", "UTC"),
    "http_status": _COUNT,
}
_PLACE = {"xpath": _TEXT, "page": _COUNT, "bbox": _BBOX}
_EXHIBIT = {"source": _TEXT, "caption": _TEXT, "path": _TEXTS, **_PLACE, "caption_bbox": _BBOX}
_CELL = {
    "row": _COUNT,
    "col": _COUNT,
    "row_span": _COUNT,
    "col_span": _COUNT,
    "text": _TEXT,
    "is_header": pa.bool_(),
    "page": _COUNT,
    "bbox": _BBOX,
    "number": pa.float64(),
}
_COLUMNS = {
    "documents": {
        **_ORIGIN,
        "format": _TEXT,
        "sha256": _TEXT,
        "title": _TEXT,
        "author": _TEXT,
        "published": pa.date32(),
        "language": _TEXT,
        "text": _TEXT,
        "markdown": _TEXT,
        "word_count": _COUNT,
        "kept_share": pa.float64(),
        "confidence": pa.float64(),
        "content_xpaths": _TEXTS,
        "page_count": _COUNT,
        "furniture": _TEXTS,
        "ocr_pages": pa.list_(_COUNT),
        "warnings": pa.list_(pa.struct({"code": _TEXT, "message": _TEXT, "page": _COUNT})),
    },
    "passages": {
        "doc_id": _TEXT,
        "passage_id": _TEXT,
        "position": _COUNT,
        "source": _TEXT,
        "url": _TEXT,
        "kind": _TEXT,
        "path": _TEXTS,
        "text": _TEXT,
        "content": _TEXT,
        "word_count": _COUNT,
        "page": _COUNT,
        "spans": pa.list_(pa.struct(_PLACE)),
        "table_id": _TEXT,
        "figure_id": _TEXT,
    },
    "tables": {
        "doc_id": _TEXT,
        "table_id": _TEXT,
        **_EXHIBIT,
        "cells": pa.list_(pa.struct(_CELL)),
        "html": _TEXT,
        "mentions": _TEXTS,
    },
    "figures": {
        "doc_id": _TEXT,
        "figure_id": _TEXT,
        **_EXHIBIT,
        "image": pa.binary(),
        "src": _TEXT,
        "text": _TEXT,
        "mentions": _TEXTS,
    },
    "cells": {
        "doc_id": _TEXT,
        "source": _TEXT,
        "table_id": _TEXT,
        "row": _COUNT,
        "col": _COUNT,
        "page": _COUNT,
        "row_path": _TEXTS,
        "column_path": _TEXTS,
        "text": _TEXT,
        "number": pa.float64(),
        "scale": pa.float64(),
        "unit": _TEXT,
    },
    "errors": {**_ORIGIN, "stage": _TEXT, "reason": _TEXT, "message": _TEXT},
    "nodes": {
        "doc_id": _TEXT,
        "source": _TEXT,
        "xpath": _TEXT,
        "tag": _TEXT,
        "run": _COUNT,
        "text": _TEXT,
        # `transforms.output.schemas` adds the fields. Hugging Face `datasets` reads no map.
        "features": pa.struct([]),
        "score": pa.float32(),
        "verdict_before": pa.bool_(),
        "verdict_after": pa.bool_(),
        "kept": pa.bool_(),
        "is_boundary": pa.bool_(),
    },
}

SCHEMAS: dict[str, pa.Schema] = {
    dataset: pa.schema(columns, {"docbeam.format_version": str(FORMAT_VERSION)})
    for dataset, columns in _COLUMNS.items()
}
