"""Play in bulk: whole campaigns in and out, and scripts."""
