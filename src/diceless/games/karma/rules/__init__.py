"""The rules and sentences that Karma's commands and views share. Nothing here imports those."""
