"""Listing settings, and changing `config.toml` without disturbing its comments or layout."""

import difflib
import os
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from tomlkit.exceptions import TOMLKitError

from assistant.core.durable import replacing
from assistant.core.errors import InputError
from assistant.core.settings import CONFIG_FILE, ENVIRONMENT, Settings, load_settings
from assistant.core.settings.section import SettingsSection


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    default: Any
    source: str
    """`default`, `config.toml`, or the environment variable that gives the value."""
    description: str


def fields(section: type[SettingsSection] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Every setting's dotted key and definition."""
    for name, field in section.model_fields.items():
        if isinstance(field.default, SettingsSection):
            yield from fields(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field


def list_settings(home: Path) -> list[Setting]:
    values, defaults = load_settings(home).model_dump(mode="json"), Settings().model_dump(mode="json")
    written = _read(home)
    variables = {key: name for name, key in ENVIRONMENT.items() if os.environ.get(name)}
    return [
        Setting(
            key,
            _find(values, key),
            _find(defaults, key),
            variables.get(key) or ("default" if _find(written, key) is None else CONFIG_FILE),
            " ".join((field.description or "").split()),
        )
        for key, field in fields()
    ]


def get_setting(home: Path, key: str) -> Setting:
    _field(key)
    return next(setting for setting in list_settings(home) if setting.key == key)


def set_setting(home: Path, key: str, text: str) -> None:
    """Check a value as typed on a command line, then write it. A refused value leaves the file as it was."""
    value, document = _parse(key, text), _read(home)
    *sections, name = key.split(".")
    table: Any = document
    for section in sections:
        if not isinstance(table.get(section), MutableMapping):
            table[section] = tomlkit.table()
        table = table[section]
    table[name] = value
    _write(home, document)


def unset_setting(home: Path, key: str) -> None:
    """Go back to the default. A key that is no setting can be removed too, which mends a file that has one."""
    document = _read(home)
    if _find(document, key) is None:
        _field(key)
        return
    section, _, name = key.rpartition(".")
    del (_find(document, section) if section else document)[name]
    _write(home, document)


def _field(key: str) -> FieldInfo:
    known = dict(fields())
    if key in known:
        return known[key]
    near = [other for other in known if other.endswith(f".{key}")] or difflib.get_close_matches(key, known, 1)
    guess = f" Did you mean '{near[0]}'?" if near else ""
    raise InputError(f"There is no setting '{key}'.{guess} `kith config` lists them.")


def _parse(key: str, text: str) -> Any:
    field = _field(key)
    adapter: TypeAdapter[Any] = TypeAdapter(field.rebuild_annotation())
    try:
        listed = isinstance(field.default, list | tuple)
        value = adapter.validate_json(text) if listed else adapter.validate_python(text)
    except ValidationError as error:
        raise InputError(f"Setting '{key}' can't be {text!r}: {error.errors()[0]['msg']}.") from error
    return adapter.dump_python(value, mode="json")


def _find(table: Any, key: str) -> Any:
    for name in key.split("."):
        table = table.get(name) if isinstance(table, MutableMapping) else None
    return table


def _read(home: Path) -> tomlkit.TOMLDocument:
    path = home / CONFIG_FILE
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.is_file() else "")
    except (TOMLKitError, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{path} can't be read as TOML: {error}. Mend it with `kith config edit`.") from error


def _write(home: Path, document: tomlkit.TOMLDocument) -> None:
    # Resolved, so that a file linked from a folder of dotfiles stays linked.
    path = (home / CONFIG_FILE).resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as out:
            out.write(tomlkit.dumps(document).encode())
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}.") from error
