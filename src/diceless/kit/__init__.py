"""The building blocks of a game, which the table uses too. It imports no other package of Diceless."""
