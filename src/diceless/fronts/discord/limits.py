"""Discord's documented limits. Lengths are in characters."""

ITEMS = 25  # subcommands, options, choices, fields of an embed, or buttons of a message
COMMANDS = 100  # of a bot, not counting subcommands
COMMAND_TEXT = 8000  # all names, descriptions and choices of a command and its subcommands
NAME = 32  # of a command or an option
DESCRIPTION = 100  # of a command, an option or a part of a dialog; also a choice's name and value
CONTENT = 2000
EMBED = 6000
EMBED_TITLE = 256
EMBED_DESCRIPTION = 4096
EMBED_FIELD = 1024
BUTTON_LABEL = 80
DIALOG_PARTS = 5
DIALOG_LABEL = 45  # also a dialog's title
WEBHOOK_NAME = 80
ATTACHMENTS = 10  # of a message
UPLOAD = 10_000_000  # bytes in them
