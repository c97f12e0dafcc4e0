# Files of any kind to Parquet of passages, with the failures beside them.
# Variables: input (a file, folder or glob) and output (a folder).
pipeline:
  transforms:
    - type: ReadDocuments
      config:
        inputs: {{ input | tojson }}
    - type: ExtractDocuments
      input: ReadDocuments
      config:
        datasets: passages
        max_words: 150

    - type: chain
      name: Passages
      input: ExtractDocuments
      transforms:
        - type: Rows
          config: {dataset: passages}
        - type: MapToFields
          config:
            fields: {passage_id: passage_id, source: source, kind: kind, text: text}
        - type: WriteToParquet
          config:
            path: {{ (output ~ "/passages") | tojson }}

    - type: chain
      name: Errors
      input: ExtractDocuments
      transforms:
        - type: Rows
          config: {dataset: errors}
        - type: MapToFields
          config:
            fields: {source: source, record: record, reason: reason, message: message}
        - type: WriteToParquet
          config:
            path: {{ (output ~ "/errors") | tojson }}

providers:
  - include: providers.yaml
