"""The command language: text to a typed command and back, help and completion, all from the declarations."""
