"""`--config FILE`: TOML whose keys are the options' names. Options beat the file."""

import argparse
import difflib
import tomllib
from collections.abc import Collection, Iterator
from typing import Any

from idiomspark.errors import UsageError


def parse_with_config(
    parser: argparse.ArgumentParser, command: str, commands: Collection[str], argv: list[str]
) -> argparse.Namespace:
    arguments = parser.parse_args(argv)
    path = getattr(arguments, "config", None)
    if path is None:
        return arguments
    content = _read(path)
    own = content.get(command)
    # `paraphrases` names both a command's table and an option of `classify`.
    shared = {k: v for k, v in content.items() if not (k in commands and isinstance(v, dict))}
    settings = shared | (own if isinstance(own, dict) else {})
    spark = settings.pop("spark") if isinstance(settings.get("spark"), dict) else {}
    parser.set_defaults(**_checked(parser, settings, path))
    # An option that collects values would add to the file's, not replace them.
    parser.set_defaults(
        **{k: None for k, v in vars(arguments).items() if v and isinstance(v, list)}
    )
    arguments = parser.parse_args(argv)
    arguments.conf = [*_properties("spark", spark), *(arguments.conf or [])]
    return arguments


def _read(path: str) -> dict[str, Any]:
    from idiomspark.storage.tables import read_bytes, text_of

    try:
        return tomllib.loads(text_of(read_bytes(path), path).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(
            f"{path}: not valid TOML: {error}. Text takes straight quotes, and a Windows path "
            "single ones"
        ) from None


def _properties(prefix: str, table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        name = key if key.startswith("spark.") else f"{prefix}.{key}"
        if isinstance(value, dict):
            yield from _properties(name, value)
        else:
            yield f"{name}={str(value).lower() if isinstance(value, bool) else value}"


def _checked(
    parser: argparse.ArgumentParser, settings: dict[str, Any], path: str
) -> dict[str, Any]:
    actions = {a.dest: a for a in parser._actions if a.dest not in ("help", "config")}
    values, faults = {}, []
    for key, value in settings.items():
        name = key.replace("-", "_")
        try:
            if name not in actions:
                near = difflib.get_close_matches(name.lower(), actions, 1)
                raise ValueError("unknown key" + (f"; did you mean `{near[0]}`?" if near else ""))
            values[name] = _convert(actions[name], value)
        except (ValueError, argparse.ArgumentTypeError) as error:
            faults.append(f"\n  {key}: {error}")
    if faults:
        raise UsageError(f"{path}: keys are the options of `{parser.prog}`:{''.join(faults)}")
    return values


def _convert(action: argparse.Action, value: Any) -> Any:
    if action.nargs == 0:
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, not {value!r}")
        return value
    if action.nargs in ("+", "*") or isinstance(action, argparse._AppendAction):
        return [_one(action, item) for item in (value if isinstance(value, list) else [value])]
    return _one(action, value)


def _one(action: argparse.Action, value: Any) -> Any:
    if isinstance(value, list | dict | bool):
        raise ValueError(f"takes one text or number, not {value!r}")
    converted = action.type(str(value)) if callable(action.type) else str(value)
    if action.choices is not None and converted not in action.choices:
        raise ValueError(f"{value!r} is not one of {', '.join(map(str, action.choices))}")
    return converted
