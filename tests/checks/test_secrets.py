import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamkit.language import secrets
from tests.checks.secret_examples import examples, filled

EXAMPLES = list(examples())


@pytest.mark.parametrize("seed", range(3))
def test_each_labelled_secret_is_redacted_and_nothing_else(seed):
    assert [text for _, text, wanted in examples(seed) if secrets.redact(text) != wanted] == []


def test_equal_secrets_share_a_label_and_others_do_not():
    text = "The password is Fake-one-1, the old password was Fake-two-2. Type Fake-one-1 twice."
    assert secrets.mask(text) == (
        "The password is [hidden password], the old password was [hidden password #2]. Type [hidden password] twice."
    )
    assert secrets.masks(text) == {"[hidden password]": "Fake-one-1", "[hidden password #2]": "Fake-two-2"}


def test_a_new_secret_never_takes_a_label_that_is_already_in_the_text():
    assert secrets.masks("Was [hidden password]; the password is Fake-one-1") == {"[hidden password #2]": "Fake-one-1"}


def test_a_factory_password_does_not_hide_the_product_of_that_name():
    assert secrets.redact("postgres://postgres:postgres@db/app") == "postgres://postgres:[REDACTED]@db/app"


def test_a_pin_is_not_hidden_inside_a_longer_number():
    assert secrets.redact("PIN 4821, order 948213") == "PIN [REDACTED], order 948213"


def test_a_very_long_value_is_hidden_to_its_end():
    assert secrets.redact(filled("API_TOKEN=⟨a:5000⟩ is new", random.Random(0))) == "API_TOKEN=[REDACTED] is new"


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([text for _, text, _ in EXAMPLES]), max_size=4), st.sampled_from([" ", "\n", "\r\n", ". "])
)
def test_masking_is_idempotent_and_reversible(parts, separator):
    text = separator.join(parts)
    masked = secrets.mask(text)
    assert secrets.mask(masked) == masked
    assert secrets.find(secrets.redact(text)) == []
    assert secrets.redact(masked) == secrets.redact(text)
    hidden = secrets.masks(text)
    assert secrets.MASK.sub(lambda match: hidden.get(match[0], match[0]), masked) == text


@pytest.mark.parametrize("wrap", ["- {}", "> {}\r\n", "\ufeff{}", "Note\n\n{}\n\nMore", "备注：{}"])
def test_what_surrounds_a_secret_does_not_hide_it(wrap):
    for _, text, wanted in EXAMPLES:
        assert secrets.redact(wrap.format(text)) == wrap.format(wanted)
