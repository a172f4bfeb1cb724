"""What the schemas of users' files share: forgiving keys, and errors in plain words."""

import math
import reprlib
from functools import lru_cache
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from world.errors import BadInput
from world.text import normalise, suggestion

LONGEST_LABEL = 200


def _not_blank(label: str) -> str:
    if not label:
        raise ValueError("it is blank")
    return label


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"it should be a number, not {_as_text(value)}")
    return value


def _in_radians(yaw: float) -> float:
    if abs(yaw) > math.tau + 0.02:
        raise ValueError(f"it should be in radians, and {yaw:g} is more than a full turn")
    return yaw


Label = Annotated[
    str,
    Field(max_length=LONGEST_LABEL),
    BeforeValidator(_as_text),
    AfterValidator(lru_cache(4096)(lambda label: _not_blank(normalise(label).rstrip(". ")))),
]
NotAFlag = BeforeValidator(_not_a_flag)
Yaw = Annotated[float, NotAFlag, AfterValidator(_in_radians)]


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


class Record(BaseModel):
    """Keys may be in any letter case, a null or blank value counts as missing, and an unknown key is an error."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)
    synonyms: ClassVar[dict[str, str]] = {}
    keeps_blanks: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields, tidy = cls.__pydantic_fields__, {}
        for given, value in data.items():
            key = given if given in fields else cls._key_for(str(given))
            if key in tidy:
                raise ValueError(f'"{key}" is given twice')
            if cls.keeps_blanks or not is_blank(value):
                tidy[key] = value
        return tidy

    @classmethod
    def _key_for(cls, given: str) -> str:
        key = normalise(given).replace(" ", "_")
        key = cls.synonyms.get(key, key)
        if key not in cls.model_fields:
            hint = suggestion(key, cls.model_fields) or f" The keys are {', '.join(cls.model_fields)}."
            raise ValueError(f'"{given[:LONGEST_LABEL]}" is not a key here.{hint}')
        return key


R = TypeVar("R", bound=BaseModel)


def validate(schema: type[R], data: Any, source: str) -> R:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", item {part + 1}" if isinstance(part, int) else f", {part}" for part in first["loc"])
        given = reprlib.repr(first["input"])
        match first["type"]:
            case "missing":
                cause = "it is missing"
            case "model_type" | "dict_type":
                cause = f"it should hold keys with values, not {given}"
            case "tuple_type" | "list_type":
                cause = f"it should be a list, not {given}"
            case "value_error":
                cause = str(first["ctx"]["error"])
            case "too_long":
                cause = f"it has more than the limit of {first['ctx']['max_length']:,} items"
            case _:
                cause = f"it {first['msg'].split(' ', 1)[1].split(', unable')[0]}, not {given}"
        raise BadInput(f"{source}{place}: {cause}{'' if cause.endswith(('.', '?')) else '.'}") from error
