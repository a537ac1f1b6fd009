"""What a person needs in front of them to decide a request, or to close a run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kingpost.checks.arguments import arguments
from kingpost.control import by_hand
from kingpost.core import verdict
from kingpost.core.errors import NotAllowed, NotFound
from kingpost.core.jsonish import Json, digest
from kingpost.core.people import check_may_approve, is_among
from kingpost.core.recording import Recording, Write
from kingpost.core.run import Approval, Effect, show_call
from kingpost.core.sentences import sentences
from kingpost.core.task import BY_HAND
from kingpost.reports.translation import _
from kingpost.runtime.spec import Spec
from kingpost.server import forms, outcomes
from kingpost.server.evidence import Piece, evidence
from kingpost.server.items import Summary
from kingpost.server.outcomes import Outcome
from kingpost.server.run_facts import can_retry
from kingpost.server.service import Service
from kingpost.store import attachments
from kingpost.store.approvals import of_runs
from kingpost.store.queries.watching import load_many
from kingpost.store.queries.writes import naming
from kingpost.store.runs import RunRecord
from kingpost.store.tables.sessions import session_id
from kingpost.store.tokens import Token
from kingpost.team import Team
from kingpost.tools.targets import Target

_MOST_LISTED = 8


@dataclass(eq=False)
class Card(Summary):
    """Nothing is masked until it is asked for through `show`, or one of the lists below."""

    recording: Recording = field(kw_only=True)
    team: Team = field(kw_only=True)
    who: Token = field(kw_only=True)
    messages: Sequence[Any] = ()
    """What the user has said since."""
    near: Sequence[Write] = ()
    """Writes of any run that may be on its target."""
    by_hand: Sequence["Card"] = ()
    """The run of each write that a person began for it, with the request that it waits on."""
    files: Sequence[Any] = ()

    @property
    def spec(self) -> Spec:
        return self.team.driver.engine.version_of(self.record).spec

    @property
    def conversation(self) -> str | None:
        record = self.record
        return record.session and session_id(record.team, record.user, record.session)

    def show(self, value: Any) -> Any:
        return value if self.who.may("approve") else self.hide(value)

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.ask:
            return outcomes.of_request(self.record, self.recording, self.ask, self.show)
        if BY_HAND in self.record.options:
            made = outcomes.of_call(self.record, self.recording, self.recording.begun, self.show)
            return made.after(_("Asked for by %s.") % self.record.options[BY_HAND]["by"])
        return outcomes.of_handover(self.record, self.recording)

    @cached_property
    def told(self) -> Outcome | None:
        """Its outcome, or that the reader's signature is in and others are still needed."""
        if self.outcome or not (self.ask and is_among(self.who.name, self.ask.signed)):
            return self.outcome
        left = self.ask.approvers - len(self.ask.signed)
        return Outcome("warning", _("You have signed. Nothing is done until %s more have.") % left)

    @property
    def barred(self) -> str:
        """Why the reader may not approve it, if they may not."""
        ask, record = self.ask, self.record
        if ask is None or ask.kind == "question":
            return ""
        try:
            check_may_approve(
                ask, self.who.name, self.who.groups, record.as_given("user"), record.options
            )
        except NotAllowed:
            if ask.group and ask.group not in self.who.groups:
                return _("Only a member of %s may approve this.") % ask.group
            return _("You asked for this, so someone else has to approve it.")
        return ""

    @property
    def seen(self) -> str:
        """Changes with whatever a decision rests on, so that none is made on an older view."""
        about = (self.ask.args, self.ask.draft) if self.ask else (self.record.ended,)
        return digest(about, self.messages, [card.record.status for card in self.by_hand])[:12]

    @property
    def call(self) -> str:
        ask = self.ask
        return show_call(ask.tool, self.show(ask.args or {})) if ask and ask.tool else ""

    @property
    def reasons(self) -> list[str]:
        """Why it needs a person, a sentence at a time."""
        record, said = self.record, self.record.output
        texts: list[Any]
        if self.ask:
            texts = [self.ask.reason] if self.ask.kind != "question" else []
        else:
            texts = [said.get("reason")] if isinstance(said, dict) else []
            texts += [record.reason] if record.status != "done" else []
        found = [s.strip() for text in texts if isinstance(text, str) for s in sentences(text)]
        return [*map(self.show, dict.fromkeys(filter(None, found)))]

    @property
    def decided(self) -> list[tuple[Approval, Outcome]]:
        """The run's other requests that were decided, with what came of each."""
        others = [a for a in self.recording.asks.values() if not self.ask or a.id != self.ask.id]
        found = (
            (ask, outcomes.of_request(self.record, self.recording, ask, self.show))
            for ask in [a for a in others if a.status != "pending"][-_MOST_LISTED:]
        )
        return [(ask, outcome) for ask, outcome in found if outcome]

    @cached_property
    def target(self) -> Json:
        """Its call's arguments, or else those of the writes that were or may be made for it."""
        if self.ask:
            return self.ask.args or {}
        made = (effect for child in self.recording.children.values() for effect in child.standing)
        named = {k: v for effect in made for k, v in effect.args.items()}
        return named | {f.key: f.value for w in self.writes.values() for f in w.fields if f.value}

    @property
    def earlier(self) -> list[tuple[Write, Outcome]]:
        """What was written on its target by any run, and what else its own run has written."""
        target, own = Target(self.target), self.recording.writes.values()
        others = [w for w in self.near if w.intent.run != self.record.id]
        hits = [w for w in others if (t := Target(w.args)).ids & target.ids and target.overlaps(t)]
        listed = {card.record.id for card in self.by_hand}
        writes = [w for w in (*own, *hits) if w.stands or w.status == "open"]
        writes = [w for w in writes if w.intent.run not in listed and not self._is_its_own(w)]
        writes.sort(key=lambda write: (target.touches(Target(write.args)), write.intent.time))
        return [(w, outcomes.of_write(w, self.show)) for w in writes[-_MOST_LISTED:][::-1]]

    @property
    def evidence(self) -> list[Piece]:
        return evidence(self.recording, self.ask, self.show)

    @cached_property
    def form(self) -> forms.Form:
        if self.ask:
            return forms.for_request(self.spec, self.record, self.recording, self.ask)
        return forms.for_result(self.spec, self.record, self.recording, self.made_by_hand)

    @property
    def draft(self) -> Any:
        return self.ask.draft if self.ask else forms.draft_of(self.record, self.recording)

    @cached_property
    def writes(self) -> dict[str, forms.Form]:
        return {} if self.ask else forms.for_writes(self.spec, self.record, self.recording)

    @property
    def may_retry(self) -> bool:
        made = any(by_hand.bars_retry((card.record, card.recording)) for card in self.by_hand)
        return not made and can_retry(self.team, self.record, self.recording)

    @property
    def is_writing(self) -> bool:
        return any(by_hand.is_unsettled(card.record, card.recording) for card in self.by_hand)

    @property
    def made_by_hand(self) -> list[Effect]:
        writes = (write for card in self.by_hand for write in card.recording.writes.values())
        return [write.effect() for write in writes if write.stands]

    def _is_its_own(self, write: Write) -> bool:
        ask = self.ask
        if ask is None or write.intent.run != ask.run:
            return False
        doubted = ask.kind == "doubt" and (write.tool, write.args) == (ask.tool, ask.args)
        return doubted or (ask.status != "pending" and write.intent.time > ask.created)


async def cards_named(service: Service, who: Token, keys: Sequence[str]) -> list[Card]:
    """The cards with these keys, decided or not, less any whose run is gone."""
    subjects: list[tuple[str, Approval | None]] = []
    for key in dict.fromkeys(keys):
        kind, _dash, id = key.partition("-")
        try:
            ask = await service.request(id) if kind == "ask" else None
            subjects.append((ask.run if ask else (await service.record(id)).id, ask))
        except NotFound:
            continue
    wanted = list({id for id, _ask in subjects})
    journals = await service.team.store.database.read(lambda conn: [*load_many(conn, wanted)])
    runs = await asyncio.to_thread(lambda: {r.id: (r, Recording(e)) for r, e in journals})
    return await _cards(service, who, [(*runs[id], ask) for id, ask in subjects if id in runs])


async def card_named(service: Service, who: Token, key: str) -> Card:
    for card in await cards_named(service, who, [key]):
        return card
    raise NotFound(_('There is no card "%s".') % key[:300])


async def cards_of(
    service: Service, who: Token, record: RunRecord, recording: Recording, most: int
) -> list[Card]:
    """The cards of what one run waits for."""
    if record.needs_person and record.mode == "live":
        return await _cards(service, who, [(record, recording, None)])
    if not recording.pending:
        return []
    asks = await service.team.store.database.read(lambda conn: of_runs(conn, [record.id]))
    waiting = [ask for ask in asks if ask.status == "pending"][:most]
    return await _cards(service, who, [(record, recording, ask) for ask in waiting])


async def _cards(
    service: Service, who: Token, subjects: Sequence[tuple[RunRecord, Recording, Approval | None]]
) -> list[Card]:
    store, cards = service.team.store, list[Card]()
    for record, recording, ask in subjects:
        cards.append(card := _card(service, who, record, recording, ask))
        if ask is None:
            card.messages = await service.inbox.said_since(record)
            card.by_hand = [
                await _of_write(service, who, *each)
                for each in await by_hand.made_for(store, record.id)
            ]
    named = (a for card in cards if not card.outcome for a in arguments(card.target))
    ids = {str(a.value).lstrip("#") for a in named if a.kind in ("id", "name")}
    children = (child for card in cards for child in card.recording.children.values())
    teams = {service.team.name, *(c.record.team for c in cards), *(c.last.team for c in children)}
    near = await store.database.read(lambda conn: naming(conn, teams, ids))
    shown = [card.record.id for card in cards]
    files = await store.database.read(lambda conn: attachments.listed(conn, shown))
    for card in cards:
        card.near, card.files = near, [file for file in files if file.run == card.record.id]
    return cards


async def _of_write(service: Service, who: Token, record: RunRecord, recording: Recording) -> Card:
    waiting = [await service.request(ask.id) for ask in verdict.waiting_for(recording)]
    return _card(service, who, record, recording, next(iter(waiting), None))


def _card(
    service: Service, who: Token, record: RunRecord, recording: Recording, ask: Approval | None
) -> Card:
    known = [track.result.value for track in recording.tracks.values() if track.result]
    known += [getattr(call, "result", None) for call in recording.calls.values()]
    known += record.options.get(BY_HAND, {}).get("results", {}).values()
    said = ask.messages if ask else ()
    return Card(record, ask, known, said, recording=recording, team=service.team, who=who)
