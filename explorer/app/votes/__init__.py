"""Votes: the presenter's side of a room, and a phone's."""
