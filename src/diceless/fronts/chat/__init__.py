"""What the IRC and Discord bots share: seating chat users, running their commands, and sending them their feeds."""
