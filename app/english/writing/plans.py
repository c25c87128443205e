"""Words for a plan."""

from app.dialogue.planning import Plan, Stop
from app.dialogue.situation import Situation
from app.english.writing.distances import on_foot
from app.english.writing.times import clock_time, on_day
from app.english.writing.wording import (
    goal_phrase,
    join,
    sentence,
    title,
    venue_phrase,
    with_article,
)
from tourist_db.geography import spell_distance
from tourist_db.vocabulary import OPEN


def plan(now: Situation, move: Plan) -> str:
    when = f"the {move.period} {on_day(move.day, now.town.clock.now().date())}"
    when = {
        f"the {move.period} today": "today" if move.period == "day" else f"this {move.period}",
        f"the {move.period} tomorrow": "tomorrow" + f" {move.period}" * (move.period != "day"),
    }.get(when, when)
    goals = [{s: w for s, w in part.goal.items() if s != OPEN} for part in move.missed]
    missed = join([*dict.fromkeys(goal_phrase(goal, now.town) for goal in goals)], "or")
    if not move.stops:
        return f"I'm sorry, I know of no {missed or 'suitable place'} that I can plan for {when}."
    sentences = [f"Here is a plan for {when}."]
    sentences += [_stop(now, stop, first=not at) for at, stop in enumerate(move.stops)]
    if missed:
        sentences.append(f"I found no {missed} to fit in.")
    if unsure := [title(stop.venue.name) for stop in move.stops if not stop.hours_known]:
        whose = "" if len(unsure) == len(move.stops) else f" of {join(unsure)}"
        sentences.append(f"I don't have the opening hours{whose}, so check before you go.")
    return " ".join([*sentences, "The times are my estimates."])


def _stop(now: Situation, stop: Stop, first: bool) -> str:
    what = with_article(venue_phrase(now.town, stop.venue, stop.asked.goal))
    visit = f"{title(stop.venue.name)}, {what}"
    if first:
        return f"Start at {clock_time(stop.minute)} at {visit}."
    way = ""
    if stop.metres is not None:
        way = f", {on_foot(stop.metres) or f'{spell_distance(stop.metres)} away'}"
    return sentence(f"at {clock_time(stop.minute)}, go on to {visit}{way}.")
