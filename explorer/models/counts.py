"""What a model costs, from formulas, so that one of any size is counted without being built."""

from collections.abc import Sequence
from decimal import Decimal
from math import comb

from explorer.layers.formulas import Formula, evaluate
from explorer.models import MODELS
from explorer.settings import SYMBOLS, ModelSettings

SHARED = ("embedding", "linear", "head")  # the parts that many models have. The rest cross fields.
_ALL = {part: None for card in MODELS.values() for part in card.formulas(ModelSettings(card.id))}
PARTS = ("embedding", "linear", *(part for part in _ALL if part not in SHARED), "head")
BYTES = 4  # of one parameter, a 32-bit float


def symbols(fields: int, values: int, settings: ModelSettings) -> dict[str, int]:
    effects = MODELS[settings.model].effects.items()
    return {
        "F": fields,
        "V": values,
        **{symbol: settings.get(name) for name, symbol in SYMBOLS.items()},
        "q": comb(fields, 2),
        **{effect.symbol: effect.size(fields, settings.get(name)) for name, effect in effects},
        **{f"h{mark}": size for mark, size in zip("₁₂₃₄₅₆", settings.hidden, strict=False)},
    }


def count(
    fields: int, values: int, settings: ModelSettings, sizes: Sequence[int] = ()
) -> dict[str, Formula]:
    """The parts that this model has, for F fields with V ids between them."""
    known = symbols(fields, values, settings)
    formulas = MODELS[settings.model].formulas_at(fields, values, settings, sizes)
    return {part: evaluate(text, known) for part, text in formulas.items()}


def total(fields: int, values: int, settings: ModelSettings) -> int:
    return sum(formula.value for formula in count(fields, values, settings).values())


def total_for(sizes: Sequence[int], settings: ModelSettings) -> int:
    """The same from each field's ids, which a user's own model may need."""
    return sum(one.value for one in count(len(sizes), sum(sizes), settings, sizes).values())


def megabytes(parameters: int) -> float:
    return parameters * BYTES / 1e6


def written_megabytes(parameters: int) -> str:
    """Whole, or else in two digits."""
    size = megabytes(parameters)
    return f"{size:,.0f}" if size >= 10 else f"{Decimal(f'{size:.2g}'):f}"


def multiply_adds(fields: int, settings: ModelSettings) -> dict[str, Formula] | None:
    """Each part's, for one impression. None if the model's card gives no formulas for them.

    Each product of two numbers in the model's equations counts once, with any addition that
    follows it: each e_i W once, and only pairs i < j. Looking up, adding, averaging,
    standardising and activation functions count as none.
    """
    if (formulas := MODELS[settings.model].multiply_adds) is None:
        return None
    known = symbols(fields, 0, settings)
    return {part: evaluate(text, known) for part, text in formulas(settings).items()}


def total_multiply_adds(fields: int, settings: ModelSettings) -> int | None:
    parts = multiply_adds(fields, settings)
    return None if parts is None else sum(formula.value for formula in parts.values())
