"""The rules by which our Markdown differs from CommonMark, as plug-ins. `prose.py` puts them together."""
