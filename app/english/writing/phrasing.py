"""Moves to words. The same dialogue always gets the same words."""

from app.dialogue import advice, moves
from app.dialogue.belief.errands import unknown_place
from app.dialogue.comparing import Comparison, Step
from app.dialogue.moves import Move
from app.dialogue.planning import Plan
from app.dialogue.situation import Situation
from app.dialogue.sources import notices_besides
from app.english.glossary import glossary
from app.english.writing import asking, comparisons, facts, offers, office, plans, suggestions
from app.english.writing.events import tell_events
from app.english.writing.notes import tell_notes
from app.english.writing.notices import tell_notices
from app.english.writing.other_languages import only_english
from app.english.writing.wishes import matches_phrase, tell_refusal, tell_wishes_of_several
from app.english.writing.wording import (
    COMPASS,
    goal_phrase,
    join,
    plural,
    quality,
    title,
    vary,
    with_article,
    word,
)
from cicerone.acts import OUT_OF_SCOPE
from tourist_db import wants
from tourist_db.venue import Venue

REFUSALS = {
    "booking": "I can't make bookings",
    "taxi": "I can't order taxis",
    "weather": "I don't have the weather forecast",
    "transport": "I don't have timetables or tickets for public transport",
    "directions": "I can't give directions, and I don't know where that is",
    "delivery": "I can't take orders",
}
AGAIN = ("", "As I said: ", "Once more: ", "Just to repeat: ")
FAILURES_BEFORE_A_PERSON, OFFER_PERSON_EVERY = 2, 4


def phrase(now: Situation, move: Move) -> tuple[str, list[str]]:
    """The reply's text, and a few answers that the visitor might give to it."""
    earlier = zip(now.earlier, move.earlier, strict=False)
    parts = [*((part, reply) for part, reply in earlier if reply.kind != "ask_more"), (now, move)]
    text = " ".join(
        _with_notes(part, reply) + tell_notices(now.town, notices_besides(part, reply))
        for part, reply in parts
    )
    if now.state.failures % OFFER_PERSON_EVERY == FAILURES_BEFORE_A_PERSON:
        text = office.with_person(now.town, text)
    return text, suggestions.suggest(now, move)


def _with_notes(now: Situation, move: Move) -> str:
    text = _text(now, move)
    if not move.told:
        return text
    phone_given = any(act.slot == "phone" for act in move.acts)
    return f"{text.rstrip()} {tell_notes(now.town, move.told, phone_given)}".lstrip()


def _text(now: Situation, move: Move) -> str:
    state = now.state
    attempt = max(state.repeats, state.misheard)
    match move.kind:
        case "events" if move.events:
            return tell_events(now.town, move.events)
        case "ask":
            noted = "All right. " if state.repeats and now.observation.confidence > 0.5 else ""
            opening = "Sorry, I didn't catch that. " if state.misheard else noted
            return opening + asking.ask(now, move.acts[0], attempt)
        case "confirm":
            return asking.confirm(move.acts[0], state.repeats)
        case "confirm_and_ask":
            question = asking.ask(now, move.acts[1], attempt)
            return f"All right, {asking.wanted(move.acts[0])}. {question}"
        case "select":
            return asking.select(move.acts, state.repeats)
        case "ask_repeat":
            return asking.ask_repeat(now, max(state.repeats, state.misheard - 1))
        case "ask_more":
            thanked = now.observation.chance.get("thankyou", 0.0) > 0.5
            return ("You're welcome. " if thanked else "") + vary(
                state.repeats,
                "Can I help you with anything else?",
                "Is there anything more that you'd like to know?",
                'You can ask me about this place or for another one, or say "goodbye".',
            )
        case "greet" | "help" | "restart":
            return _introduce(now, move)
        case "no_match" if suggestions.turned_down(now):
            return vary(
                state.repeats - 1,
                "All right. What would you like instead?",
                f'You could ask for "{suggestions.example(now)}", or say "goodbye".',
            )
        case "no_match" if state.repeats and not move.nearest and now.observation.questions:
            return vary(
                state.repeats - 1,
                "I have no such place to tell you about. What else can I find for you?",
                f'I\'m afraid there is none. You could ask for "{suggestions.example(now)}".',
            )
        case "emergency":
            return office.emergency(now.town)
        case "person":
            return office.person(now.town)
        case "offer_help" if now.town.office and not state.repeats % 2:
            return office.with_person(now.town, "We can try again if you like.")
        case "offer_help":
            return vary(
                state.repeats,
                "If I'm not helping, the staff at the tourist office can. Or shall we try again?",
                f'You could ask at the tourist office, or ask me for "{suggestions.example(now)}".',
            )
        case "only_english":
            return only_english(move.acts[0].value or "")
        case "close":
            return "Goodbye, and enjoy your visit!"
        case "say_again":
            opening = vary(state.repeats - 1, "Of course.", "Here it is again.", "Once more.")
            return f"{opening} {_say_again(now, move)}"
    return vary(state.repeats and (state.repeats - 1) % 3 + 1, *AGAIN) + _report(now, move)


def _report(now: Situation, move: Move) -> str:
    match move:
        case Step():
            return comparisons.step(now, move)
        case Comparison():
            return comparisons.comparison(now, move)
        case Plan():
            return plans.plan(now, move)
    match move.kind:
        case "offer" | "offer_another":
            return offers.offer(now, move)
        case "advise" | "answer" if move.told and not move.answers:
            return ""
        case "answer" if move.venue:
            told = facts.answers(now.town, move.venue, move.answers, False, now.goal)
            other = f" {comparisons.instead(now, move.instead)}" if move.instead else ""
            return told + other or offers.offer(now, move)
        case "no_match":
            return _no_match(now, move)
        case "no_other" if move.venue:
            name, sought = title(move.venue.name), matches_phrase(now)
            if now.matches.bit_count() > 1:
                return (
                    f"I know of no other {sought}. Would {name} do, or shall we change something?"
                )
            return f"I'm afraid {name} is the only {sought} that I know of."
        case "decline":
            return _decline(now, move)
        case "list":
            return _list(now, move.listed or [])
    return f"{_there_are(now)}. {tell_wishes_of_several(now, now.best(now.matches))}".strip()


def _introduce(now: Situation, move: Move) -> str:
    kinds = [plural(word("type", kind)) for kind in list(now.town.ontology.types)[:5]]
    offer = join([*kinds[:4], "more"] if kinds[4:] else kinds) or "places"
    example = suggestions.example(now)
    if move.kind == "help":
        return (
            f'I can find {offer} for you. Say what you would like, such as "{example}". Then ask '
            'for its address or phone number, or for another one. Say "start over" to begin again.'
        )
    if move.kind == "restart":
        return "All right, let's start again. " + vary(
            now.state.repeats, "What are you looking for?", f'You could ask for "{example}".'
        )
    if (last := move.acts[-1]).act == "request" and last.slot != "type":
        return f"Hello! I can help you find {offer}. {asking.ask(now, last, 0)}"
    return vary(
        now.state.repeats,
        f"Hello! I can help you find {offer}. What are you looking for?",
        f'Hello! Tell me what you would like, such as "{example}".',
        f'What can I find for you? You could ask for "{example}".',
    )


def _no_match(now: Situation, move: Move) -> str:
    town, nearest = now.town, move.nearest
    name = now.goal.get("name", wants.UNSTATED)
    if wants.constrains(name) and not town.having("name", name):
        text = f"I'm sorry, there is no {goal_phrase({'name': name}, town)} that I know of."
        if nearest:
            return f"{text} Do you mean {title(nearest.venue.name)}?"
        return f"{text} What else can I find for you?"
    text = f"I'm sorry, there is no {goal_phrase(now.goal, town)} that I know of."
    unknown = [w for s, w in now.goal.items() if unknown_place(s, w, town) and w not in COMPASS]
    if unknown:
        verb = "are" if unknown[0] == "you" else "is"
        text = f"I'm sorry, I don't know where {word('near', unknown[0])} {verb}."
        if unknown[0] == now.goal.get("place"):
            text = f"I'm sorry, I know of nothing {quality('place', [str(unknown[0])])}."
    elif move.undecided:
        some = "one place" if move.undecided == 1 else f"{move.undecided:,} places"
        text += f" For {some} I don't have the details to tell."
    if refusal := tell_refusal(now):
        text = refusal
        if nearest is None:
            return f"{text} What else can I find for you?"
    alike = "" if refusal else _of_a_like_kind(now)
    if nearest is None:
        kinds = [plural(word("type", kind)) for kind in suggestions.choices(now, "type")]
        return f"{text} I do know of {join(kinds)}." if kinds else text
    instead = now.goal | nearest.changes
    if nearest.count == 1:
        found, question = f"is {with_article(goal_phrase(instead, town))}", "Would that do?"
    else:
        found = f"are {nearest.count:,} {goal_phrase(instead, town, many=True)}"
        first = offers.SUPERLATIVES.get(nearest.changes.get("order", ""))
        question = f"Would {f'the {first}' if first else 'one'} of those do?"
    found += " that may suit you" if refusal else ""
    goes_on = now.one_of_several and not now.earlier  # to another errand, which a yes would mean
    return f"{text} There {found}, though." + ("" if goes_on else f" {question}{alike}")


def _of_a_like_kind(now: Situation) -> str:
    """Whoever finds no cheap hotel will want to hear of the cheap guesthouse."""
    kind = now.goal.get("type")
    for kinds, _ in glossary().umbrellas.values():
        for other in kinds if kind in kinds else ():
            goal = now.goal | {"type": other}
            if count := now.town.matching(goal.items()).bit_count():
                found = goal_phrase(goal, now.town, many=count > 1)
                return f" Or ask for {f'one of {count:,}' if count > 1 else 'the'} {found}."
    return ""


def _decline(now: Situation, move: Move) -> str:
    refusal = REFUSALS.get(move.acts[0].value or "", "I can't help with that")
    venue = move.venue
    if venue and move.answers:
        return f"I'm sorry, {refusal}, {office.how_to_book(venue, move.answers)}."
    if now.goal and now.matches and not venue:
        sought = with_article(goal_phrase(now.goal, now.town))
        return f"I'm sorry, {refusal}. I can find you {sought}, though. Shall I?"
    return f"I'm sorry, {refusal}. I can find places in town and tell you about them."


def _there_are(now: Situation) -> str:
    count = now.matches.bit_count()
    if count == 1:
        return f"There is one {matches_phrase(now)}"
    return f"There are {count:,} {matches_phrase(now, many=True)}"


def _list(now: Situation, venues: list[Venue]) -> str:
    whole = len(venues) == now.matches.bit_count()
    question = "Which would you like to hear about?" if venues[1:] else "Shall I tell you about it?"
    names = offers.shortlist(now, venues)
    ending = f"{tell_wishes_of_several(now, venues)} {question}".strip()
    return f"{_there_are(now)}{':' if whole else ', among them'} {names}. {ending}"


def _say_again(now: Situation, move: Move) -> str:
    """Only the last acts are remembered, so the move is put together again from them."""
    acts, venue = move.acts, now.venue
    before, listed = now.state.last_action, [*filter(None, map(now.town.venue, now.state.listed))]
    if before in ("answer", "offer", "offer_another") and venue:
        asked = [each for each in now.state.last_questions if each not in move.questions]
        again = moves.answer(now, venue, asked)
        again.told = move.told
        return _report(now, again) if before == "answer" else offers.offer(now, again)
    match before:
        case "advise":
            return ""
        case "person":
            return office.person(now.town)
        case "emergency":
            return office.emergency(now.town)
        case "ask" | "confirm_and_ask":
            return asking.ask(now, acts[-1], 0)
        case "confirm":
            return asking.confirm(acts[0], 0)
        case "select":
            return asking.select(acts, 0)
        case "list":
            return _list(now, listed)
        case "compare" | "plan" if listed:
            return f"I spoke of {join([title(each.name) for each in listed])}."
        case "count":
            return f"{_there_are(now)}."
        case "no_match":
            return _no_match(now, moves.no_match(now))
        case "no_other":
            return _report(now, Move("no_other", acts, venue))
        case "decline" if acts[0].slot == OUT_OF_SCOPE:
            return _decline(now, advice.decline(now, acts[0].value, venue))
    return "What can I find for you?"
