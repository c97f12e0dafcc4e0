"""The schemas of the datasets as they are written."""

import pyarrow as pa

from schemas.datasets import SCHEMAS


def schema_of(dataset: str) -> pa.Schema:
    """Return a dataset's schema. The `features` of `nodes` have a field for each feature."""
    schema = SCHEMAS[dataset]
    if dataset != "nodes":
        return schema
    from transforms.content.features import FEATURE_NAMES

    features = pa.struct(dict.fromkeys(FEATURE_NAMES, pa.float32()))
    return schema.set(schema.get_field_index("features"), pa.field("features", features))
