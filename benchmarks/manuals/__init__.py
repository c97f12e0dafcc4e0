"""Manuals as labelled pages: each generator has a known content element."""
