"""Tasks with each student's own numbers."""

from explorer.app.entry import enter

enter()

from explorer.app.lab.page import page

page()
