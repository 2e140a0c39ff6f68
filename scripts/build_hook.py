"""Carry the app's pages and assets inside the wheel's package, not beside it."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AppHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "standard":  # an editable install reads them from the checkout
            for name in ("app.py", "pages", "assets", ".streamlit"):
                build_data["force_include"][name] = f"explorer/_app/{name}"
