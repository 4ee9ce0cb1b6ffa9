"""`Context`: what one seat knows of the table. A game gets it whenever it decides a command or builds a view."""

import re
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from diceless.kit import limits
from diceless.kit.errors import Refused
from diceless.kit.events import GM, OPEN_TABLE, Audience, Event, Message
from diceless.kit.people import Appeared, Cast, Character, Entered, Renamed, Revealed, Scene, Seat
from diceless.kit.text.names import called, find, find_whole, fold, listed, new_name, spare_name
from diceless.kit.words import NO_WORDS, PER_RECORD, Words


class Context(Struct, frozen=True):
    me: Seat
    gm: Seat
    seats: Mapping[int, Seat]
    """Every seat by id, in seating order, including those that were removed."""
    scenes: Mapping[int, Scene]
    cast: Cast
    rules: Mapping[str, str]
    """Every house rule's value."""
    coin: Callable[[], bool]
    now: float
    """Seconds since 1970, for deadlines. Keep it out of all text, so that a script's output is repeatable."""
    save_words: Callable[[int, str], Words]
    record: int = 0
    """The number of the log record that is being decided. Never show it: it counts secret actions too."""
    concealed: Mapping[int, int] = {}
    """From a character's id to the running private scene that last changed it, for the scenes that this seat sees."""
    as_outsiders_see: tuple[Character, ...] = ()
    """Those that were changed in a private scene other than this seat's, as they were before."""
    gm_title: str = "GM"
    """What the game calls its GM, whose posts are shown under it."""
    for_order: bool = False
    """The command is a standing order, being written or followed: it is for any turn, and nobody is there to ask."""
    for_step: bool = False
    """The command is being written as a prepared scene's step, which acts for NPCs alone."""
    joined: Mapping[int, int] = {}
    """For each private scene, the record in which it last gained a member."""
    scene_changed: Mapping[int, int] = {}
    """The record in which each private scene last began, grew or ended, and the open table's present scene began."""

    def joined_since(self, scene: int, words: Words) -> bool:
        """Has someone joined a private scene since these words were typed? Then do not post them there unasked."""
        return bool(words) and words.id // PER_RECORD < self.joined.get(scene, 0)

    def keep(self, text: str) -> Words:
        """Store text that this seat has typed, and give the `Words` for an event or a message to hold."""
        return self.save_words(self.me.id, text) if text else NO_WORDS

    @property
    def is_gm(self) -> bool:
        return self.me.role == "gm"

    def present(self) -> list[Seat]:
        return [seat for seat in self.seats.values() if not seat.removed]

    def players(self) -> list[Seat]:
        return [seat for seat in self.present() if seat.role == "player"]

    def seat(self, typed: str) -> Seat:
        """Find a seat by its own name, or by that of a character whom it plays. "@name" means the seat's own."""
        named = dict(self.addresses(characters=not typed.startswith("@")))
        return named[find(typed.removeprefix("@"), named, "seat" if typed.startswith("@") else "seat or character")]

    def recipient(self, typed: str, seats_first: bool = True) -> tuple[str, Seat]:
        """Find a seat that is to learn secrets, with the name that it was found by. Nothing is guessed.

        Where a seat and another's character share a name, that is refused unless `seats_first`.
        """
        bare, own = typed.removeprefix("@"), typed.startswith("@")
        named = self.addresses(characters=not own)
        alike = called(bare, [*dict(named), *(seat.name for seat in self.seats.values())])
        if alike and alike[0] not in dict(named):
            raise Refused(f"{alike[0]} is no longer at the table, so nothing was done.")
        name = find_whole(bare, dict(named), "seat" if own else "seat or character")
        meant = {seat.id: seat for each, seat in named if fold(each) == fold(name)}
        if len(meant) > 1 and not (seats_first or own):
            choices = listed((f"“@{seat.name}”" for seat in meant.values()), "or")
            raise Refused(f"“{name}” could mean two people, so nothing was done. Name {choices}.")
        return name, dict(named)[name]

    def running_scenes(self) -> dict[str, Scene]:
        """Give the running private scenes that the seat may see, by name."""
        return {scene.name: scene for scene in self.scenes.values() if not scene.ended and self.sees(scene.id)}

    def addresses(self, characters: bool = True) -> list[tuple[str, Seat]]:
        """Give each name by which a seat can be addressed: characters' names, then "GM", then the seats' own.

        Where two names are alike, the later one should win.
        """
        played = [(each.name, self.owner(each.id)) for each in self.known() if characters]
        titles = [(each, self.gm) for each in dict.fromkeys(("GM", self.gm_title)) if fold(each) != fold(self.gm.name)]
        return played + titles + [(seat.name, seat) for seat in self.present()]

    def seat_for(self, typed: str) -> Seat:
        """Read a `for SEAT` field: the seat itself, or whichever the GM names."""
        seat = self.seat(typed) if typed else self.me
        if seat.id != self.me.id and not self.is_gm:
            raise Refused("Only the GM can act for another seat.", typed="Leave out “for”.")
        return seat

    def newcomer(self, name: str, typed: str) -> tuple[str, Seat]:
        """Read `NAME for SEAT` as a new character's name and its player.

        Only the GM needs "for", so a player's "Gun for Hire" is all a name.
        """
        if typed and not self.is_gm and all(fold(typed) != fold(each) for each, _ in self.addresses()):
            return f"{name} for {typed}", self.me
        return name, self.seat_for(typed)

    def sees(self, scene: int) -> bool:
        return scene == OPEN_TABLE or self.is_gm or self.me.id in self.scenes[scene].members

    def knows(self, character: Character) -> bool:
        return not character.hidden or self.is_gm or any(map(self.sees, character.scenes))

    def told_of(self, character: Character) -> Audience:
        """Give the audience for news of a character: its player's scene, or for an NPC the acting seat's scene."""
        if character.seat is not None:
            return Audience(scene=self.seats[character.seat].scene)
        if character.hidden and self.me.scene not in character.scenes:
            return GM if self.me.scene else character.known_to
        return Audience(scene=self.me.scene or self.concealed.get(character.id, OPEN_TABLE))

    def known(self) -> list[Character]:
        """Give the characters in play that this seat knows of, oldest first."""
        return [each for each in self.cast.characters.values() if not each.retired and self.knows(each)]

    def played_by(self, seat: int) -> list[Character]:
        """Give one player's characters that are in play and that this seat knows of, oldest first."""
        own = [each for each in self.cast.characters.values() if each.seat == seat and not each.retired]
        return list(filter(self.knows, own))

    def portrait(self, character: Character) -> Words:
        """Give the Markdown of a character's portrait as this seat knows it. It is empty if there is none."""
        portraits = self.cast.portraits.get(character.id, ()) if self.knows(character) else ()
        return next((each.picture for each in reversed(portraits) if self.sees(each.scene)), NO_WORDS)

    def character(self, typed: str) -> Character:
        named = {character.name: character for character in self.known()}
        return named[find(typed, named, "character")]

    def name(self, character: int) -> str:
        return self.cast.characters[character].name

    def ordinal(self, character: int) -> str:
        """Identify a character for `Prompt.about`, by its player and its place among that player's characters.

        Its name could change, and its id would show how many hidden NPCs there are.
        """
        seat = self.cast.characters[character].seat
        same = [each.id for each in self.cast.characters.values() if each.seat == seat and not each.hidden]
        return f"{seat}.{sum(each < character for each in same)}"

    def acting(self, character: int) -> str:
        """Give the name to show for a character's act, with "(by the GM)" if the GM acts for its player."""
        return self.name(character) + (" (by the GM)" if self.is_gm and self.owner(character).id != self.me.id else "")

    def is_npc(self, character: int) -> bool:
        return self.cast.characters[character].seat is None

    def owner(self, character: int) -> Seat:
        """Give the seat that is awaited for a character: the GM's for an NPC, or if its player has left play."""
        seat = self.cast.characters[character].seat
        return (
            self.gm
            if seat is None or self.seats[seat].removed or self.seats[seat].role != "player"
            else self.seats[seat]
        )

    def acts_for(self, seat: int) -> bool:
        """Is this seat shown the offers of a prompt for that one? If not, a game need not work them out."""
        return seat == self.me.id or self.me.role == "gm"

    def controls(self, character: Character) -> bool:
        return character.seat is None if self.for_step else self.is_gm or character.seat == self.me.id

    def actor(self, typed: str, awaited: Iterable[int] = ()) -> Character:
        """Read an `as NAME` field. Without one: the seat's character that is awaited, or else the one that it plays."""
        if typed:
            character = self.character(typed)
            if not self.controls(character):
                raise Refused(
                    f"{character.name} is not yours to play.", typed="Leave out “as” to act as your own character."
                )
            return character
        own = [each for each in awaited if self.owner(each).id == self.me.id]
        playing = self.cast.playing.get(self.me.id)
        if len(own) == 1:
            return self.cast.characters[own[0]]
        if playing is not None and (playing in own or not own) and not self.cast.characters[playing].retired:
            return self.cast.characters[playing]
        mine = [each for each in self.known() if each.id in own or (not own and self.controls(each))]
        if not mine:
            raise Refused(
                "You have no character yet.",
                clicked="Make one first, or pick a ready one.",
                typed="Make one with “create”, or pick a ready one with “take”.",
            )
        if len(mine) == 1 and not self.is_gm:
            return mine[0]
        raise Refused(
            clicked="Choose who acts.",
            typed=f"Say who acts: add {listed((f'“as {each.name}”' for each in mine[:8]), 'or')}.",
        )

    def enrol(
        self, typed: str, seat: int | None, hidden: bool = False
    ) -> Generator[Event[Any] | Message, None, Character]:
        """Add a character to the cast: `character = yield from ctx.enrol(...)`. The game then tells of it.

        An NPC that is made in a private scene is known there alone.
        """
        if len(self.known()) >= limits.CHARACTERS:
            raise Refused(
                f"A table holds at most {limits.CHARACTERS} characters.",
                clicked="The GM can retire one.",
                typed="The GM can “retire” one.",
            )
        name = yield from self.claim_name(typed)
        character = Character(max(self.cast.characters, default=0) + 1, name, seat, hidden, first_name=name)
        if seat is None and self.me.scene and not hidden:
            yield Entered(character.id, name, seat, hidden=True)
            yield Revealed(character.id, self.me.scene)
            return replace(character, hidden=True, scenes=(self.me.scene,))
        yield Entered(character.id, name, seat, hidden)
        return character

    def claim_name(self, typed: str, renamed: int = 0) -> Generator[Event[Any] | Message, None, str]:
        """Give the tidied name, or refuse it if a character that this seat knows of has it, but for the `renamed`.

        If a hidden NPC has it, that NPC is renamed instead, since a refusal would show that it exists.
        """
        name = new_name(typed)
        if fold(name) in ("gm", fold(self.gm_title)):
            raise Refused(f"A character called {name} would pass for the game master. Choose another name.")
        self.check_not_posing(name)
        others = [each for each in self.cast.characters.values() if not each.retired and each.id != renamed]
        taken = {fold(each.name) for each in others}
        holders = [each for each in others if fold(each.name) == fold(name)] if fold(name) in taken else []
        if known := next(filter(self.knows, holders), None):
            raise Refused(f"There is already a character called {known.name}. Choose another name.")
        if any(fold(each.name) == fold(name) and each.id != renamed for each in self.as_outsiders_see):
            raise Refused(f"Until a private scene ends, those outside it still know a {name}. Choose another name.")
        for holder in holders:
            taken.add(fold(spare := spare_name(holder.name, taken)))
            yield Renamed(holder.id, spare)
            yield Message(
                holder.known_to, f"The hidden {holder.name} is now {spare}, since another has taken that name."
            )
        return name

    def check_not_posing(self, name: str) -> None:
        """Refuse a name that would make a line of plain text read as a private scene's, or as somebody else's."""
        before, colon, _ = fold(name).partition(":")
        others = ("gm", fold(self.gm_title), *(fold(each) for each, _ in self.addresses()))
        if re.match(r">|\[[^]]*\] ", before) or (colon and before.removesuffix("(ooc)").strip() in others):
            raise Refused("That name would make its lines pass for somebody else's. Choose another.")

    def may_meet(self, acting: Seat, character: Character) -> bool:
        """May the acting seat meet a character? Whoever is in a scene that this seat does not see counts as outside."""
        players = [seat for seat in (acting, self.owner(character.id)) if seat.role != "gm"]
        return len({seat.scene if self.sees(seat.scene) else OPEN_TABLE for seat in players}) < 2

    def scene_for(self, characters: Iterable[Character]) -> int:
        """Give the scene in which these characters meet: where their players are."""
        seats = [self.owner(each.id) for each in characters]
        scenes = {seat.scene for seat in seats if seat.role != "gm"} or {self.me.scene}
        if len(scenes) > 1:
            raise Refused(
                "Those characters are not in the same scene.",
                clicked="The GM can bring them together in one.",
                typed="The GM can bring them together with “scene”.",
            )
        return scenes.pop()

    def bring_in(self, characters: Iterable[Character], scene: int) -> Generator[Revealed | Appeared, None, None]:
        """Admit characters to a conflict in this scene. Refuse one whose player is outside, and reveal hidden NPCs."""
        for character in characters:
            seat = self.owner(character.id)
            if scene != OPEN_TABLE and seat.role != "gm" and seat.id not in self.scenes[scene].members:
                raise Refused(
                    f"{character.name} is not in this private scene.",
                    clicked="The GM can add them to it.",
                    typed="The GM can add them with “scene”.",
                )
            if character.hidden and scene not in character.scenes:
                yield Revealed(character.id, scene)
            if character.seat is None and character.id not in self.cast.in_scene.get(scene, ()):
                yield Appeared(character.id, scene)
