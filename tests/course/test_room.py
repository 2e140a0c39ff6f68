from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer.app.server.rooms import HOURS, MOST_ROOMS, VARIABLE, Rooms
from explorer.course.decks import SHIPPED, UserBeat, Wording
from explorer.course.room import MOST_QUESTIONS, MOST_VOTERS, Question, Room
from explorer.export.sheets import to_csv
from explorer.text import Text, UserError

KEY = "the presenter's"
FIRST, SECOND = (Question.of(entry, users_words=False) for entry in SHIPPED["40"].entries[:2])


@pytest.fixture
def room():
    one = Room("ABCDFG", KEY)
    one.show(KEY, FIRST)
    return one


def vote(room, **choices):
    for voter, choice in choices.items():
        room.vote(voter, room.ballot().round, choice)


def tallies(room, question=FIRST):
    return [one.tally(question.size) for one in room.rounds(question)]


def test_a_browser_has_one_vote_which_it_may_change(room):
    vote(room, ann=0, bo=0)
    vote(room, ann=2)
    assert tallies(room) == [[1, 0, 1]]
    assert [room.ballot(key).mine for key in ("ann", "bo", "cy")] == [2, 0, None]


def test_votes_from_many_threads_are_all_counted_up_to_the_limit(room):
    with ThreadPoolExecutor(16) as threads:
        list(threads.map(lambda n: vote(room, **{str(n): n % 2}), range(MOST_VOTERS)))
    with pytest.raises(UserError, match="full"):
        vote(room, late=2)
    vote(room, **{"0": 2})
    assert tallies(room) == [[249, 250, 1]]


@pytest.mark.parametrize(
    "move",
    [
        lambda room: room.forward(KEY),
        lambda room: room.vote_again(KEY),
        lambda room: room.show(KEY, SECOND),
        lambda room: room.show(KEY, FIRST, True, 2),
    ],
)
def test_a_late_tap_counts_for_nothing(room, move):
    offered = room.ballot().round
    move(room)
    with pytest.raises(UserError, match="no longer open"):
        room.vote("ann", offered, 1)
    assert room.tallies(Text())[1:] == []


@pytest.mark.parametrize("choice", [-1, 3])
def test_only_a_choice_on_offer_counts(room, choice):
    with pytest.raises(UserError):
        vote(room, ann=choice)


def test_only_the_presenter_can_step_reveal_or_close():
    rooms = Rooms()
    room = rooms.open(KEY)
    room.show(KEY, FIRST)
    before = room.ballot()
    for deed in (room.forward, room.back, room.vote_again, lambda key: rooms.close(room, key)):
        with pytest.raises(UserError, match="Only the browser"):
            deed("ann")
    with pytest.raises(UserError, match="Only the browser"):
        room.show("", FIRST, True, 2)
    assert (room.ballot(), rooms.find(room.code), rooms.of("ann")) == (before, room, None)


def test_back_undoes_the_bars_and_an_unused_second_vote_but_not_a_vote_whose_answer_was_seen(room):
    vote(room, ann=0)
    room.vote_again(KEY)
    assert room.back(KEY) and room.back(KEY) and not room.back(KEY)
    vote(room, ann=1)
    room.show(KEY, FIRST, True, 2)
    room.show(KEY, FIRST)
    assert not room.back(KEY)
    assert (room.ballot().round, room.ballot().answer, tallies(room)) == ("", None, [[0, 1, 0]])


def test_the_csv_has_both_votes_and_keeps_text_as_text():
    words = [Wording.of(one) for one in ("=1+1?", "+2", "no")]
    room, question = (
        Room("ABCDFG", KEY),
        Question.of(UserBeat(words[0], choices=(*words[1:],)), True),
    )
    room.show(KEY, FIRST)  # nobody votes on it
    room.show(KEY, question)
    vote(room, ann=0, bo=1, cy=1)
    room.vote_again(KEY)
    vote(room, ann=0, bo=0)
    room.show(KEY, question, True, 0)
    assert to_csv(room.tallies(Text())).decode("utf-8-sig").splitlines() == [
        "order asked,question,letter,choice,right,first vote,second vote",
        "1,'=1+1?,A,'+2,1,1,2",
        "1,'=1+1?,B,no,0,2,0",
    ]


def test_a_room_holds_only_so_many_questions(room):
    for repeat in range(1, MOST_QUESTIONS):
        room.show(KEY, FIRST._replace(repeat=repeat))
    with pytest.raises(UserError, match="100 questions"):
        room.show(KEY, SECOND)
    assert room.ballot().question is None


def test_rooms_are_bounded_in_number_and_in_age():
    now = [0.0]
    rooms = Rooms(lambda: now[0])
    first, *_ = [rooms.open(str(n)) for n in range(MOST_ROOMS)]
    with pytest.raises(UserError, match="100 rooms"):
        rooms.open("one more")
    now[0] = HOURS * 3600 - 1
    assert rooms.open("0") is first is rooms.find(first.code)
    now[0] += 2
    assert rooms.find(first.code) is None and rooms.open("one more")


def test_a_code_names_its_replica(monkeypatch):
    monkeypatch.setenv(VARIABLE, "e")
    assert Rooms().open(KEY).code[0] == "E"
    monkeypatch.setenv(VARIABLE, "east")
    with pytest.raises(UserError, match="one letter"):
        Rooms().open(KEY)
