# docbeam's transforms for Beam YAML. The package must be installed where the pipeline is built.
- type: python
  config: {}
  transforms:
    ReadDocuments: transforms.ReadDocuments
    ExtractDocuments: transforms.ExtractDocuments
    Rows: transforms.Rows
