"""Describes the public API of the installed cluehunt, as the facts that a caller may rely on.

A description maps each module, class, function and command to its members, and each member to its
facts, joined by "; ". For example, `{"cluehunt.read()": {"paths": "at 0; by name; required"}}`.
Run as a script, this prints a snapshot for test_api.py.
"""

import dataclasses
import dis
import enum
import importlib
import inspect
import json

import click

from cluehunt import cli

DAYS = ["origami", "polymer", "chiton", "packets", "trickshot", "snailfish"]
MODULES = ["cluehunt", "cluehunt.contest", *(f"cluehunt.contest.{day}" for day in DAYS)]
# The special methods that a caller uses through an operator or a built-in function.
OPERATORS = "add array bool call contains eq getitem hash iter len lt str"


def describe():
    api = {}
    for module in map(importlib.import_module, MODULES):
        api[module.__name__] = dict.fromkeys(module.__all__, "")
        for name in module.__all__:
            api |= describe_value(f"{module.__name__}.{name}", getattr(module, name))
    return api | describe_command(cli.cluehunt, "cluehunt")


def describe_value(name, value):
    if inspect.isclass(value):
        return describe_class(name, value)
    return {f"{name}()": parameters(value)} if callable(value) else {}


def parameters(function, is_unbound=False):
    described = {}
    for at, one in enumerate(list(inspect.signature(function).parameters.values())[is_unbound:]):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            described["*" if one.kind == one.VAR_POSITIONAL else "**"] = ""
            continue
        described[one.name] = joined(
            one.kind != one.KEYWORD_ONLY and f"at {at}",
            one.kind != one.POSITIONAL_ONLY and "by name",
            "required" if one.default is one.empty else f"default {one.default!r}",
        )
    return described


def describe_class(name, cls):
    bases = [base.__name__ for base in cls.__mro__[1:-1] if not is_private(base)]
    members = {"(bases)": joined(*bases)} if bases else {}
    if issubclass(cls, enum.Enum):
        members |= {key: f"value {one.value!r}" for key, one in cls.__members__.items()}
    api, own = {name: members}, {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        own |= vars(base)
    if not issubclass(cls, enum.Enum) and {"__init__", "__new__"} & set(own):
        api[f"{name}()"] = parameters(cls)
        members |= dict.fromkeys(attributes_set_by(own.get("__init__")), "attribute")
    for key, value in own.items():
        if key in members or key.startswith("_"):
            continue
        if inspect.isfunction(getattr(cls, key)) or inspect.ismethod(getattr(cls, key)):
            members[key] = "method" if inspect.isfunction(value) else "class method"
            api[f"{name}.{key}()"] = parameters(getattr(cls, key), inspect.isfunction(value))
        else:
            members[key] = "attribute"
    members |= {f"__{key}__": "" for key in OPERATORS.split() if own.get(f"__{key}__")}
    members |= {key: f"attribute; field {at}" for at, key in enumerate(fields(cls))}
    if issubclass(cls, tuple):  # Callers unpack it, so one more field would break them.
        members["(length)"] = str(len(fields(cls)))
    return api


def fields(cls):
    if dataclasses.is_dataclass(cls):
        return [one.name for one in dataclasses.fields(cls) if not one.name.startswith("_")]
    return getattr(cls, "_fields", ())


def attributes_set_by(initializer):
    steps = dis.get_instructions(initializer) if initializer else ()
    return [one.argval for one in steps if one.opname == "STORE_ATTR" and one.argval[0] != "_"]


def is_ours(cls):
    return cls.__module__.startswith("cluehunt")


def is_private(base):
    """Whether no caller can name this base class. Those of `enum` vary with Python's version."""
    if not is_ours(base):
        return base.__module__ != "builtins"
    return not any(base.__name__ in importlib.import_module(one).__all__ for one in MODULES)


def describe_command(command, name, parent=None):
    context = click.Context(command, parent, name, **command.context_settings)
    members, position = {}, 0
    for parameter in command.get_params(context):
        info = parameter.to_info_dict()
        is_flag = info.get("is_flag")
        facts = joined(
            "flag" if is_flag else "value" if info["nargs"] < 2 else f"{info['nargs']} values",
            (info["multiple"] or info["nargs"] < 0) and "repeats",
            "required" if info["required"] else default_of(info),
            *(f"choice {choice}" for choice in info["type"].get("choices", ())),
        )
        if isinstance(parameter, click.Argument):
            members[f"argument {position}"] = facts
            position += 1
        else:
            members |= dict.fromkeys(parameter.opts + parameter.secondary_opts, facts)
    api = {f"$ {context.command_path}": members}
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        api |= describe_command(command.get_command(context, word), word, context)
    return api


def default_of(info):
    if info.get("is_flag"):
        return info["default"] is True and "default on"
    return f"default {info['default']!r}"


def joined(*facts):
    return "; ".join(filter(None, facts))


if __name__ == "__main__":
    rows = (f"{json.dumps(name)}: {json.dumps(members)}" for name, members in describe().items())
    print("{", ",\n".join(rows), "}", sep="\n")
