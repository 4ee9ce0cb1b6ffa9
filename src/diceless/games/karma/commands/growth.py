"""Improvement by use, training and study, and the story time that they take."""

from typing import Annotated, Literal

from msgspec.structs import replace

from diceless.games.karma.commands.fields import Whom, knowledges, skills
from diceless.games.karma.events import TimePassed, WeeksCounted, Written
from diceless.games.karma.rules.lookup import able_sheet, trait_name
from diceless.games.karma.rules.progress import Progress, barred, newly_earned, progress
from diceless.games.karma.rules.ranks import ATTRIBUTES, RANKS, STUDY_MONTHS, WEEKS_IN
from diceless.games.karma.rules.secrecy import need_point, readers
from diceless.games.karma.state import Course, Sheet, State, Trait
from diceless.kit.commands import As, Command, Keyword, Subject
from diceless.kit.context import Context
from diceless.kit.decisions import Decision
from diceless.kit.errors import Refused
from diceless.kit.events import EVERYONE, Audience, Message
from diceless.kit.text.names import counted, fold, joined


def _trait_to_raise(sheet: Sheet, typed: str) -> str:
    name = trait_name(typed, sheet.traits)
    if name not in sheet.traits and fold(name) in map(fold, ATTRIBUTES):
        raise Refused(f"{name} is an Attribute, which changes only through the story. Ask the GM.")
    return name


def _skill(sheet: Sheet, typed: str, ctx: Context) -> tuple[str, Progress]:
    name = _trait_to_raise(sheet, typed)
    if found := progress(sheet, name, ctx.rules):
        return name, found
    if reason := barred(name, sheet.trait(name), ctx.rules):
        raise Refused(reason)
    raise Refused(f"{name} is a Knowledge, which rises only by study.", typed=f"Use “study {name}”.")


class Improve(Command[State], frozen=True, kw_only=True, tag="improve"):
    """Raise a Skill one rank for a point of Karma, after enough uses or training.

    The sheet shows how far each is.
    """

    label = "Improve a Skill"
    examples = ("improve Archery",)
    skill: Annotated[str, Subject(help="The Skill to raise", choices=skills, narrowed=skills, quotes=True)]
    actor: As = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = able_sheet(state, character)
        name, growth = _skill(sheet, self.skill, ctx)
        if not growth.earned:
            raise Refused(f"To reach {growth.next_rank}, {name} needs {growth.missing}.")
        need_point(state, ctx, character, "A rise costs one point, so try again when one is free.")
        karma = (sheet.karma or 0) - 1
        yield Written(character.id, replace(sheet.raised(name, sheet.trait(name).rank + 1), karma=karma))
        news = f"{ctx.acting(character.id)} raises {name} to {growth.next_rank}"
        yield Message(readers(sheet, ctx, character), f"{news}, for a point of Karma, which leaves {karma}.")


class Train(Command[State], frozen=True, kw_only=True, tag="train"):
    """Train one Skill for eight hours each week of story time. Starting another drops the first."""

    label = "Train a Skill"
    examples = ("train Archery",)
    skill: Annotated[str, Subject(help="The Skill to train", choices=skills, narrowed=skills, open=True, quotes=True)]
    actor: As = ""

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        before = able_sheet(state, character)
        sheet = state.sheet_using(character.id, _trait_to_raise(before, self.skill))
        name, growth = _skill(sheet, self.skill, ctx)
        news = f"{ctx.acting(character.id)} trains {name}"
        if growth.training:
            news += f" as before, with {growth.weeks.have} of {growth.weeks.need} weeks done."
        else:
            trained = replace(sheet.with_trait(name, sheet.trait(name)), training=Course(name))
            yield Written(character.id, trained)
            effects = _side_effects(before, name, sheet.trait(name), sheet.training)
            news += f". It takes {growth.weeks.need} weeks to reach {growth.next_rank}.{effects}"
        yield Message(readers(sheet, ctx, character), news)


def _side_effects(sheet: Sheet, name: str, trait: Trait, dropped: Course | None) -> str:
    """Say if starting a course adds the Trait to the sheet, or drops an earlier course."""
    joins = f" {name} was unlisted, and joins the sheet at {RANKS[trait.rank]}." * (name not in sheet.traits)
    if dropped and dropped.trait != name:
        return f"{joins} That drops {dropped.trait}, after {counted(dropped.weeks, 'week')}."
    return joins


class Study(Command[State], frozen=True, kw_only=True, tag="study"):
    """Study one Knowledge. It rises one rank, for no Karma, when the months that the GM sets have passed.

    Unless the GM says otherwise, Good takes four years, Excellent two more, and Outstanding another three.
    """

    label = "Study a Knowledge"
    examples = ("study Herbs", "study Herbs as Wren months 36")
    knowledge: Annotated[
        str, Subject(help="The Knowledge to study", choices=knowledges, narrowed=knowledges, open=True, quotes=True)
    ]
    actor: As = ""
    months: Annotated[
        int | None, Keyword(help="How many months it takes, which the GM says", shown="N", gm_only=True)
    ] = None

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.actor(self.actor)
        sheet = able_sheet(state, character)
        name = _trait_to_raise(sheet, self.knowledge)
        trait = sheet.traits.get(name) or Trait(state.rank_using(character.id, name), "knowledge")
        if reason := barred(name, trait, ctx.rules):
            raise Refused(reason)
        if trait.kind == "skill":
            raise Refused(f"{name} is a Skill, which rises by use or training.", typed=f"Use “train {name}”.")
        if self.months is not None and not ctx.is_gm:
            raise Refused("The GM says how long a study takes.", typed="Leave out “months”.")
        if self.months is not None and self.months < 1:
            raise Refused("A study takes at least 1 month.")
        course = sheet.study if sheet.study and sheet.study.trait == name else Course(name)
        course = replace(course, months=self.months or course.months)
        usual = f" The usual time is {STUDY_MONTHS[trait.rank + 1]} months." if trait.rank + 1 in STUDY_MONTHS else ""
        length = f"It takes {counted(course.months, 'month')}." if course.months else f"The GM says how long.{usual}"
        studied, risen = _graduate(replace(sheet.with_trait(name, trait), study=course), ctx)
        yield Written(character.id, studied)
        student = character.name if self.months else ctx.acting(character.id)
        news = f"{student} studies {name}, toward {RANKS[trait.rank + 1]}. {length}"
        yield Message(
            readers(sheet, ctx, character), f"{news}{_side_effects(sheet, name, trait, sheet.study)} {risen}".strip()
        )


def _graduate(sheet: Sheet, ctx: Context) -> tuple[Sheet, str]:
    """Raise the Knowledge under study if its months have passed, and say so."""
    course = sheet.study
    if not course or not course.months or course.weeks < course.months * WEEKS_IN["months"]:
        return sheet, ""
    trait = sheet.trait(course.trait)
    if barred(course.trait, trait, ctx.rules):
        return sheet, ""
    news = f"The study is done: {course.trait} rises to {RANKS[trait.rank + 1]}."
    return sheet.raised(course.trait, trait.rank + 1), news


class Time(Command[State], frozen=True, kw_only=True, tag="time"):
    """Let story time pass, which counts toward everyone's training and study. A month is four weeks."""

    label = "Let time pass"
    tells_everyone = True
    role = "gm"
    examples = ("time 3 weeks", "time 2 months")
    amount: Annotated[int, Subject(help="How many", shown="N")]
    unit: Annotated[Literal["weeks", "months", "years"], Subject(help="Weeks, months or years")]

    def decide(self, state: State, ctx: Context) -> Decision:
        if self.amount < 1:
            raise Refused("Story time only goes forward. Give 1 or more, or undo the time that has passed.")
        weeks = self.amount * WEEKS_IN[self.unit]
        yield TimePassed(state.weeks + weeks)
        yield Message(EVERYONE, f"Story time moves on by {counted(self.amount, self.unit[:-1])}.")
        risen = {}
        for character in ctx.known():
            sheet = state.sheets[character.id]
            if sheet.alive and (sheet.training or sheet.study):
                later, news = _after_weeks(sheet, weeks, ctx)
                if sheet.study and not later.study:
                    risen[character.id] = sheet.study.trait
                # Each is told alone, since public news would have to leave out whoever is in a private scene.
                yield Message(Audience((ctx.owner(character.id).id,), gm=True), f"{character.name}: {news}")
        yield WeeksCounted(weeks, tuple(each.id for each in ctx.known()), risen)


def _after_weeks(sheet: Sheet, weeks: int, ctx: Context) -> tuple[Sheet, str]:
    counted_in = sheet.after_weeks(weeks)
    training, study = counted_in.training, counted_in.study
    later, risen = _graduate(counted_in, ctx)
    news = []
    if training:
        growth = progress(later, training.trait, ctx.rules)
        done = f"{training.weeks} of {growth.weeks.need} weeks" if growth else counted(training.weeks, "week")
        news += [f"{done} of training in {training.trait}.", newly_earned(sheet, later, training.trait, ctx)]
    if study:
        news.append(risen or f"{counted(study.weeks, 'week')} of study in {study.trait}.")
    return later, joined(*news)


class Lapse(Command[State], frozen=True, kw_only=True, tag="lapse"):
    """Say that a character skipped a week of training, which sets it back to nothing."""

    label = "Set training back"
    role = "gm"
    examples = ("lapse Wren",)
    name: Whom

    def decide(self, state: State, ctx: Context) -> Decision:
        character = ctx.character(self.name)
        sheet = state.sheets[character.id]
        if not (course := sheet.training):
            raise Refused(f"{character.name} is not training anything, so there is nothing to set back.")
        yield Written(character.id, replace(sheet, training=Course(course.trait)))
        news = f"{character.name} skipped a week of {course.trait}, so the training starts again from nothing"
        yield Message(readers(sheet, ctx, character), f"{news} (it stood at {counted(course.weeks, 'week')}).")
