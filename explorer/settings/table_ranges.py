"""The values that a table's choices can take. It imports nothing, so `--help` is quick."""

KINDS = ("category", "number", "date", "list", "ignore")
SPLITS = ("random", "time", "group", "column")
SEPARATORS = ("\t", ";", "|", ",", "::")
DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")
WHOLE_RANGES = {"bins": (2, 100), "least": (1, 10_000), "split_seed": (0, 2**32)}
