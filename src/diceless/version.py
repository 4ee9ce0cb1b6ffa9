"""The release number. Snapshots made under another one are ignored."""

VERSION = "0.2.0"
