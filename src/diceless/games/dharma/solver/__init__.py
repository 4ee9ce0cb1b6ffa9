"""The odds of a combat, and opponents that play themselves. The modules load NumPy, so import them late.

A value is the result for the starter's side, as in `moves.Ending.value`. `expired` says whether time is up; a duel
of up to seven qualities each is solved exactly whatever it says. All of these are slow: call them from a `SlowReply`
or an `Automatic`. Import each from its module.

`odds.starting_odds(pack, position, opening, expired) -> StartingOdds`
    `position` comes from `moves.begin`, and its number is ignored. `opening` is the declared move, or None to let
    the starter choose, as when an encounter is prepared. The result has:
    `.exact`; `.values: dict[int, int]` for each of the 29 numbers under best play;
    `.ordinary: dict[int, float]`, the share of seeded fights that the starter's side wins from each in ordinary play;
    `.easy`, `.fair`, `.hard`: numbers to offer, as the starter's side finds them.

`odds.analyse(pack, position, expired) -> Analysis`
    For a running combat: `.exact`, `.value`, and `.best: tuple[Move, ...]`, the mover's best moves.

`odds.turning_point(pack, first, moves, expired) -> Turn | None`
    `first` is the position before the opening, with its number, and `moves` are those played from it, with nobody
    joining or leaving between them. It gives the move that turned the combat, or None if no move gave anything away:
    `.index` into `moves`, `.round`, `.mover`, `.before` and `.after` (values), `.better: Move` and `.exact`.

`players.choose(pack, position, strength, vetoed=()) -> Move`
    The move of an NPC that plays itself, at one of the `STRENGTHS`. The same position always gives the same move.
    `vetoed` holds `Move`s: their techniques are not used, and if nothing else is left, the NPC rests.
"""
