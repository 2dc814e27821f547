"""Renderings of plain records, for a terminal, a notebook, a picture and a page. Untrusted text stays text in all."""
