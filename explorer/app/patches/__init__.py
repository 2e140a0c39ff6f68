"""Every use of a private interface of Streamlit or Starlette.

Each module checks what it leans on as it is imported, so a change stops the app as it starts.
"""

from collections.abc import Callable
from inspect import signature


def require(holds: object, what: str) -> None:
    if not holds:
        raise RuntimeError(f"The app relies on {what}. Install the versions in requirements.txt.")


def require_call(function: Callable[..., object], *parameters: str) -> None:
    """It takes just these."""
    takes = tuple(signature(function).parameters)
    require(takes == parameters, f"{function.__qualname__}({', '.join(parameters)})")


def require_use(function: Callable[..., object], *names: str) -> None:
    """Its code uses these names. That finds an instance's attributes before there is one."""
    for name in names:
        require(name in function.__code__.co_names, f"{name} in {function.__qualname__}")
