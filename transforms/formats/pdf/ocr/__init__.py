"""Scans: from the pixels of a page to words with boxes, and rules."""
