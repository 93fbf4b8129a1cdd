"""Hiding a memory by expiry, where a delete could not be taken back exactly."""

from dreamkit.stores.fields import Reader
from dreamkit.stores.revising import revised
from dreamkit.stores.schema import Fields
from dreamkit.stores.writing import Edit

# Long past, so that no clock or time zone still shows the memory.
EXPIRY = {"expiration_date": "2000-01-01"}
MARK = {"dreamkit_retired": True}


def without_secrets(reader: Reader, fields: Fields) -> Fields:
    """A retired memory stays in the store, but a secret that was to go with it must not."""
    return revised(reader, fields, Edit("", "", redact=True), [])


def filled(fields: Fields) -> Fields:
    """For comparing: where a store merges fields, a key that undo takes away can only be left empty."""
    return {name: value for name, value in fields.items() if value is not None}
