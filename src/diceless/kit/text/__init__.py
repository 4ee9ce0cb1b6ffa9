"""Names, hand-written files and plain text: reading what people type, and writing it safely."""
