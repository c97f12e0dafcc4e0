# Rows with `id` and `html` columns to Parquet of Markdown. Any source of rows can stand in
# for ReadFromParquet, and any sink for WriteToParquet.
# Variables: input (Parquet files) and output (a folder).
pipeline:
  transforms:
    - type: ReadFromParquet
      config:
        path: {{ input | tojson }}
    - type: ExtractDocuments
      input: ReadFromParquet
      config:
        datasets: documents

    - type: chain
      name: Documents
      input: ExtractDocuments
      transforms:
        - type: Rows
          config: {dataset: documents}
        - type: MapToFields
          config:
            fields: {doc_id: doc_id, title: title, markdown: markdown}
        - type: WriteToParquet
          config:
            path: {{ (output ~ "/documents") | tojson }}

    - type: chain
      name: Errors
      input: ExtractDocuments
      transforms:
        - type: Rows
          config: {dataset: errors}
        - type: MapToFields
          config:
            fields: {doc_id: doc_id, reason: reason, message: message}
        - type: WriteToParquet
          config:
            path: {{ (output ~ "/errors") | tojson }}

providers:
  - include: providers.yaml
