"""A service's schema, in the Schema-Guided Dialogue format."""

import re
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

ANY = "dontcare"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    description: str = ""


class Slot(_Part):
    name: str = Field(min_length=1)
    is_categorical: bool = False
    possible_values: tuple[str, ...] = ()


class Intent(_Part):
    name: str = Field(min_length=1)
    is_transactional: bool = False
    required_slots: tuple[str, ...] = ()
    optional_slots: dict[str, str] = {}
    """Each with its default, or `dontcare`."""
    result_slots: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    """Kith's one addition to the format: things that a user might say to ask for this."""

    @property
    def slots(self) -> tuple[str, ...]:
        return (*self.required_slots, *self.optional_slots)


class Schema(_Part):
    service_name: str = Field(min_length=1)
    slots: tuple[Slot, ...]
    intents: tuple[Intent, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _slots_exist(self) -> Self:
        known = {slot.name for slot in self.slots}
        for intent in self.intents:
            if unknown := [name for name in (*intent.slots, *intent.result_slots) if name not in known]:
                raise ValueError(f"{intent.name} uses the slot '{unknown[0]}', which is not among the slots")
        return self

    def slot(self, name: str) -> Slot:
        return next(slot for slot in self.slots if slot.name == name)

    def intent(self, name: str) -> Intent:
        return next(intent for intent in self.intents if intent.name == name)


def in_words(name: str) -> str:
    """`check_in_date` or `ReserveHotel` as people write it."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_\d+$|_", " ", name).lower().split())
