"""The built-in tools. A new one is a file beside this one and a line in MENU."""

from importlib import import_module

from langchain_core.tools import BaseTool

# Tool name -> its module, in the order that the model sees them.
MENU = {
    "calculator": "calculator",
    "convert_units": "convert_units",
    "get_system_load": "system_load",
    "check_service_status": "service_status",
    "date_calculator": "date_calculator",
}


def default_tools() -> list[BaseTool]:
    return [getattr(import_module(f"{__name__}.{module}"), name) for name, module in MENU.items()]
