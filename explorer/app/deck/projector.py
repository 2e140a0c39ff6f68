"""A deck on the projector: a beat asks the room to choose, and then reveals what it found."""

from contextlib import suppress
from functools import partial

import streamlit as st

from explorer.app import controls, entry, layout, presses, session, share, sidebar
from explorer.app.deck import asking, choosing, notes
from explorer.app.deck.player import Player, screen_of, source_of
from explorer.app.votes import presenter
from explorer.course.decks import Deck, Screen, UserBeat
from explorer.course.room import Question, Room
from explorer.draw.lettering import plain
from explorer.text import UserError

POLL = 0.5  # seconds between looks at the count


class _Guesses(dict[Question | None, int]):
    """A reader's own, where there is no room."""


class Projector(Player):
    """In a room, the bars are one more step between a question and its answer."""

    def question(self) -> Question | None:
        place, now, _ = self.step()
        if not now.options(session.text()):
            return None
        words = Question.of(now, isinstance(now, UserBeat))
        earlier = (Question.of(one, words.users_words) for one in self.deck.entries[: place - 1])
        return words._replace(repeat=sum(one == words for one in earlier))

    def hold_back(self, room: Room) -> bool:
        """Go to the question, if this step is an answer that the room has not been given."""
        question = self.question()
        if early := bool(question and self.step().revealed and not room.has_revealed(question)):
            session.change(reveal=False)
        return early

    def tell(self, room: Room, key: str) -> None:
        step = self.step()
        answer = screen_of(step.entry, True).answer if step.revealed else None
        room.show(key, self.question(), step.revealed, answer)

    def move(self, offset: int) -> None:
        if (room := presenter.led_room()) is None:
            presenter.go_on_alone()
            super().move(offset)
            return
        with presenter.leading(room) as key:
            if not presenter.just_led():
                self.hold_back(room)
            with suppress(UserError):  # the slide itself says what is wrong
                self.tell(room, key)  # a quick second press comes before the slide is drawn
            if not ((offset == 1 and room.forward(key)) or (offset == -1 and room.back(key))):
                super().move(offset)
                if offset != 1:
                    self.hold_back(room)
                self.tell(room, key)

    def stuck(self, offset: int) -> bool:
        return super().stuck(offset) and not (offset < 0 and presenter.led_room())

    def guess(self, place: str, choice: str) -> None:
        if int(place) == self.step().place and not self.step().shown:
            session.kept(_Guesses)[self.question()] = int(choice)


def _vote_again() -> None:
    if room := presenter.led_room():
        with presenter.leading(room) as key:
            room.vote_again(key)


def present(deck: Deck) -> None:
    player, room = Projector(deck, "beat"), presenter.led_room()
    if room and not presenter.just_led() and player.hold_back(room):
        st.rerun()  # a link, Back or an edited deck led to it, and the address must follow
    screen, step, question = player.screen(), player.step(), player.question()
    entry.style("deck.css")
    if room:
        with presenter.leading(room) as key:
            try:
                player.tell(room, key)
            except UserError as refusal:
                layout.message(refusal.say(session.text()))

    @st.fragment(run_every=POLL if room else None)
    def ask() -> None:
        t = session.text()
        if presenter.led_room() is not room:
            st.rerun()
        if room:
            st.html(asking.of_the_room(t, screen, room, room.rounds(question)))
        else:
            guess, astray = session.kept(_Guesses).get(question), presenter.owned_room()
            st.html(asking.of_a_reader(t, screen, step, guess, astray))

    ask()
    player.show(screen, still=not player.editable, ArrowDown=1, ArrowUp=-1)
    if player.editable:
        screen = screen._replace(result=f"{screen.result} {session.text()('lecture.edit')}")
    _words(screen, alone=source_of(step.entry) is None)
    _bar(player, voting=bool(room and room.ballot().round))
    presses.listen({"guess": player.guess, "again": _vote_again, "lead": presenter.lead})
    notes.offer(player)
    player.prepare_next()


def _words(screen: Screen, alone: bool) -> None:
    words = screen.result or screen.text
    said = screen.markup(words) if screen.users_words else layout.explained(words)
    caption = f'<p class="caption">{plain(screen.caption)}</p>' if screen.caption else ""
    look = "said" + " found" * bool(screen.result) + " alone" * alone
    st.html(f'{caption}<p class="{look}" role="status">{said}</p>')


def _bar(player: Projector, voting: bool) -> None:
    t, step = session.text(), player.step()
    onward = "lecture.next" if step.shown else "votes.show" if voting else "lecture.reveal"
    with st.container(horizontal=True, vertical_alignment="center", key="deck"):
        st.html(f'<p class="place">{step.place} / {len(player.deck.entries)}</p>', width="content")
        player.button("back", t("lecture.back"), -1)
        player.button("next", t(onward), 1, type="primary")
    with st.container(horizontal=True, vertical_alignment="center", key="deck-tools"):
        idle = source_of(step.entry) is None
        controls.button("explore", t("lecture.explore"), player.explore, disabled=idle)
        presenter.menu()
        notes.button()
        controls.button("decks", t("decks.open"), choosing.edit)
        if (query := choosing.shared_query()) is not None:
            query["beat"] = str(step.place)
            share.qr_button(query | ({"reveal": "on"} if step.revealed else {}))
        sidebar.language_switch()
        controls.button("to-front", t("lecture.leave"), partial(session.go_to, entry.FRONT))
