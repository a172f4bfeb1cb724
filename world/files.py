"""Reading the files that users write. Each failure is a BadInput that names the file, the place and the cause."""

import json
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from world.errors import BadInput

MOST_BYTES = 32_000_000


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:  # the latter for a name with a null in it
        raise BadInput(f"{path}: {getattr(error, 'strerror', error)}.") from error
    if len(content) > most_bytes:
        raise BadInput(f"{path} is larger than the limit of {most_bytes / 1e6:g} MB.")
    return content


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    """UTF-8, with or without a byte-order mark, and with any line ends."""
    content = read_bytes(path, most_bytes)
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error


def read_data(path: Path) -> Any:
    """A .json file, or else a YAML one."""
    parse = parse_json if path.suffix.lower() == ".json" else parse_yaml
    return parse(read_text(path), str(path))


def parse_json(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BadInput(f"{source}, {place}: this is not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise BadInput(f"{source} is nested too deeply.") from error
    except ValueError as error:
        raise BadInput(f"{source}: {error}.") from error


def parse_yaml(text: str | bytes, source: str) -> Any:
    """Every scalar but null stays a string, for a schema to convert: YAML would make `no` False and `010` eight."""
    try:
        return yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise BadInput(f"{source}{place}: this is not valid YAML ({error.problem}).") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{source}: {str(error).splitlines()[0]}.") from error


def _without_repeats(pairs: list[tuple[Hashable, Any]]) -> dict[Any, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{key}" is given twice')
    return mapping


class _TextLoader(yaml.CSafeLoader):
    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """A key given twice is an error, but one that overrides a merged key is not."""
        try:
            _without_repeats([(str(key.value), None) for key, _ in node.value])
        except ValueError as error:
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from error
        super().flatten_mapping(node)
        node.value = list({str(key.value): (key, value) for key, value in node.value}.values())


for _tag in "bool", "int", "float", "timestamp", "value":
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", _TextLoader.construct_yaml_str)  # type: ignore[type-var]
