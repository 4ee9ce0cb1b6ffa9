"""The rules and sentences that Dharma's commands and views share. Nothing here imports those."""
