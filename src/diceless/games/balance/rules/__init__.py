"""The rules and sentences that Balance's commands and views share. Nothing here imports those."""
