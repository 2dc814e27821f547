"""The tools that a user's Python file defines."""

import inspect
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from uuid import uuid4

from langchain_core.tools import BaseTool

from graph_agent.errors import UsageError
from graph_agent.tools.toolbox import as_tool


def _import(path: Path) -> ModuleType:
    from importlib.machinery import SourceFileLoader
    from importlib.util import module_from_spec, spec_from_loader

    loader = SourceFileLoader(f"user_tools_{uuid4().hex}", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        with redirect_stdout(sys.stderr):
            loader.exec_module(module)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise UsageError(f"Cannot import {where}: {type(error).__name__}: {error}") from None
    return module


def _is_typed_function(value: object, module: ModuleType) -> bool:
    if not inspect.isfunction(value) or value.__module__ != module.__name__:
        return False
    parameters = inspect.signature(value).parameters.values()
    described = parameters or value.__annotations__ or value.__doc__  # which a bare main() is not
    return bool(described) and all(parameter.annotation is not parameter.empty for parameter in parameters)


def tools_from_file(path: Path) -> list[BaseTool]:
    """Its LangChain tools, and its own public functions whose parameters all have types."""
    module = _import(path)
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    tools = list({id(value): value for value in public.values() if isinstance(value, BaseTool)}.values())
    # A function that a tool wraps must not be offered a second time, without that tool's guard.
    taken = [getattr(tool, field, None) for tool in tools for field in ("func", "coroutine")]
    for name, value in public.items():
        if _is_typed_function(value, module) and value not in taken:
            taken.append(value)
            try:
                tools.append(tool := as_tool(value))
                tool.get_input_jsonschema()
            except Exception as error:
                cause = str(error).partition("\n")[0]
                raise UsageError(f"{path}: {name} cannot be a tool ({cause}). Rename it _{name} to skip it.") from None
    if not tools:
        raise UsageError(f"{path} defines no tools. Add a function with a docstring and a type on each parameter.")
    return tools
