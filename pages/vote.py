"""A phone in a presenter's room."""

from explorer.app.entry import enter

enter()

from explorer.app.votes import ballot

ballot.page()
