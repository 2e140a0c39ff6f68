"""FiBiNet and TFNet in ten minutes."""

from explorer.app.entry import enter

enter()

from explorer.app.deck import reading

reading.read()
