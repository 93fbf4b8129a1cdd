"""Prices of Tidepool's tours."""

from decimal import Decimal


def to_cents(price: Decimal) -> int:
    return int(price * 100)
