"""A phone in a presenter's room."""

from explorer.ui.entry import enter

enter()

from explorer.ui.votes import ballot

ballot.page()
