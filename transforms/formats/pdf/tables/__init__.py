"""Tables in PDFs: where they stand, and their columns, rows and merged cells."""
