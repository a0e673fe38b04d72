"""A small events site with Kenner mounted in it. Run it with `uvicorn app:site`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from pydantic import Field

from kenner import Action, Button, Card, Kenner, ToolError, User

Kind = Literal["concert", "workshop", "dinner"]


@dataclass
class Event:
    title: str
    kind: Kind
    seats_left: int


@dataclass
class Booking:
    title: str
    seats: int
    meal: str


events = {
    "E-101": Event("Jazz on the roof", "concert", 40),
    "E-102": Event("Pottery for beginners", "workshop", 3),
    "E-103": Event("Harvest dinner", "dinner", 12),
}
bookings: list[tuple[str, Booking]] = []

support = Kenner(name="Tonight")


@support.tool(examples=["What's on this weekend?", "Welche Veranstaltungen gibt es?"])
def search_events(kind: Kind | None = None) -> list[Card]:
    """Search upcoming events. Use when the user asks what is on, or looks for a concert, workshop or dinner."""
    return [
        Card(
            type="event",
            title=event.title,
            data={"id": event_id, "seats_left": event.seats_left},
            buttons=[Button(label=f"Book {event.title}", action=Action(tool="book", arguments={"event_id": event_id}))],
        )
        for event_id, event in events.items()
        if kind in (None, event.kind)
    ]


@support.tool(confirm=True, summary="Book {seats} seats at {event_id} (meal: {meal})", examples=["Two tickets, please"])
def book(
    user: User,
    event_id: Annotated[str, Field(pattern=r"^E-[0-9]+$", title="Event")],
    seats: Annotated[int, Field(ge=1, le=8)],
    meal: Literal["standard", "vegetarian"] = "standard",
) -> Booking:
    """Book seats at an event. Use when the user wants tickets. Choose the meal by what you know of them."""
    event = events.get(event_id)
    if event is None or event.seats_left < seats:
        raise ToolError("There are not that many seats left.")
    event.seats_left -= seats
    bookings.append((user.id, booking := Booking(event.title, seats, meal)))
    return booking


site = FastAPI(lifespan=support.lifespan)
site.mount("/support", support.asgi)


@site.get("/", response_class=HTMLResponse)
def home() -> str:
    visitor = User("ada", name="Ada")  # a real site takes its signed-in user
    return f"""<!doctype html><html lang="en"><title>Tonight</title><h1>Tonight</h1>
        <script type="module" src="/support/widget.js"></script>
        <kenner-chat token="{support.token(visitor)}"></kenner-chat>"""
