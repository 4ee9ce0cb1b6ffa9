"""What the IRC and Discord bots share: seats for chat identities, and who is told what, where."""
