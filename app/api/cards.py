"""POST /v1/towns/{town}/cards."""

from fastapi import APIRouter

from app.api.access import Server
from app.english.language import tell_hours
from app.replies.cards import cards
from cicerone.wire.cards import Cards, CardsRequest
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["dialogue"])


@router.post("/v1/towns/{town}/cards")
def show_cards(town: Identifier, wanted: CardsRequest, server: Server) -> Cards:
    """Changes nothing. It is a POST so that the visitor's position is in no address or log."""
    here = (wanted.position.latitude, wanted.position.longitude) if wanted.position else None
    return cards(server.catalog.town(town).seen_from(here, None), wanted.ids, tell_hours)
