"""Words for how far a venue is, which way, and how long the walk would take."""

from app.english.writing.wording import title
from tourist_db import geography
from tourist_db.geography import Route

TOO_CLOSE_FOR_DIRECTION = 75


def how_far(it: str, route: Route) -> str:
    """
    >>> print(how_far("it", Route(640, "north-east", "you")))
    it is about 650 metres from you, to the north-east. I estimate about 10 minutes on foot
    """
    origin = (
        route.origin
        if route.origin in (geography.VISITOR, geography.CENTRE)
        else title(route.origin)
    )
    told = f"{it} is {geography.spell_distance(route.metres)} from {origin}"
    if route.metres < TOO_CLOSE_FOR_DIRECTION:
        return told
    walk = on_foot(route.metres)
    verdict = f"I estimate {walk}" if walk else "That is a long way to walk"
    return f"{told}, to the {route.direction}. {verdict}"


def on_foot(metres: float) -> str:
    """Empty where it is too far to walk."""
    minutes = geography.walking_minutes(metres)
    if minutes > geography.MAX_WALK_MINUTES:
        return ""
    return f"about {minutes} minutes on foot" if minutes > 1 else "about a minute on foot"
