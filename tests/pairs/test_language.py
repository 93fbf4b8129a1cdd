import os
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from dreamkit.consolidate import relations
from dreamkit.consolidate.pairs import likeness, verdicts
from dreamkit.errors import DreamkitError
from dreamkit.language import conversion, entailment, models
from dreamkit.language.literals import standard
from dreamkit.language.words import content_words, is_english
from tests.loopback import JsonServer


def test_a_failed_download_is_a_clear_error_and_leaves_no_model(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("No route")

    monkeypatch.setenv("DREAMKIT_MODELS", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(DreamkitError, match=r"Cannot download the model .* No route.*HF_ENDPOINT"):
        conversion.model_folder(models.ENGLISH)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_the_hub_is_reached_with_a_time_out_of_years(tmp_path):
    class EmptyHub(JsonServer):
        def answer(self, request):
            return 404, {}

    fetch = "from dreamkit.language import conversion; conversion.model_folder('some/model')"
    waits = dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), str(10**9))
    with EmptyHub() as hub:
        places = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "DREAMKIT_MODELS": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", fetch], env=os.environ | waits | places, capture_output=True)
    assert b"Cannot download the model some/model" in done.stderr
    assert "/some/model/resolve/main/config.json" in [request.path for request, *_ in hub.exchanges]


def test_a_converted_model_needs_no_network(monkeypatch):
    folder = conversion.model_folder(models.ENGLISH)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    assert conversion.model_folder(models.ENGLISH) == folder


def test_a_vector_does_not_depend_on_its_batch():
    texts = ["Keeps bees", "Owns cats", "Runs a small bakery by the harbour in Bergen"]
    assert np.array_equal(models.encode(models.ENGLISH, texts), [models.encode(models.ENGLISH, [t])[0] for t in texts])


def test_translations_are_near_each_other():
    tea, translated, other = models.embed(["Likes tea", "喜欢喝茶", "住在杭州"])
    assert tea @ translated > 0.8 > tea @ other


@pytest.mark.parametrize("model", [entailment.QUICK, entailment.STRICT, entailment.MULTILINGUAL])
def test_each_entailment_model_answers_in_the_same_columns_at_any_distance(model):
    premise = "She has a red car."
    far = f"{premise} {'The weather was mild and the market was busy that day. ' * 14}"
    claims = ["She has no car at all.", "She has a car.", "She has a fast red car."]
    assert entailment.entail([(premise, claim) for claim in claims], model)[:, :3].argmax(axis=1).tolist() == [0, 1, 2]
    assert entailment.entail([(far, claims[0]), (far, claims[1])], model)[:, :3].argmax(axis=1).tolist() == [0, 1]


def test_a_pair_too_long_to_read_whole_has_no_verdict():
    short, long = entailment.entail([("She has a red car.", "She has a car."), ("word " * 300, "word")])
    assert short[entailment.ENTAILS] > 0.9 and np.isnan(long).all()


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Lives in Los Angeles near a café", True),
        ("Docker", True),
        ("服务监控用 Prometheus", False),
        ("Le gusta el café", False),
        ("Er wohnt in Bremen", False),
        ("Живёт в Казани", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) == english


def test_chinese_has_words_without_spaces_and_negations_are_content():
    assert content_words("用户喜欢吃芒果") == ["喜欢", "吃", "芒果"]
    assert content_words("The user does not like Ana's café") == ["not", "like", "ana", "café"]


@pytest.mark.parametrize(
    "spellings",
    [
        ("30 Sept 2026", "2026-09-30"),
        ("$240k", "$240,000"),
        ("$1.8 million", "USD 1,800,000"),
        ("forty dollars", "$40"),
        ("3600 seconds", "sixty minutes"),
        ("half an hour", "30 minutes"),
        ("every other week", "every 14 days"),
        ("8:00 p.m.", "8pm"),
        ("14°C", "14 degrees Celsius"),
    ],
)
def test_a_value_is_spelt_one_way(spellings):
    assert standard(spellings[0]) == standard(spellings[1])


def test_new_texts_are_related_to_existing_ones():
    existing = ["Has a parrot named Quill", "Lives in Denver", "Plays the oboe"]
    said, changed, fuller, new = relations.compare(
        ["Has a parrot", "Lives in Portland", "Plays the oboe in a wind quintet", "Deploys need a ticket"], existing
    )
    assert (said.same, said.safe, changed.contradicts, fuller.extends) == (0, True, 1, 2)
    assert (changed.same, fuller.same, new.same, new.contradicts) == (None,) * 4


def test_paraphrases_are_grouped_under_the_fullest():
    assert relations.groups(["Has a parrot", "Keeps bees", "Has a parrot named Quill", "keeps bees."]) == [
        [2, 0],
        [1, 3],
    ]


def test_chinese_texts_with_the_same_words_look_more_alike_than_strangers():
    short, fuller, stranger = likeness.vectors(
        ["在运营一个公众号", "在运营一个讲阅读的公众号，有四千多粉丝", "有一个女儿"], models.MULTILINGUAL
    ).astype(int)
    assert short @ fuller > short @ stranger


def test_without_its_entailment_model_chinese_is_judged_by_its_words(monkeypatch):
    def offline(name):
        raise conversion.ModelMissing(f"Cannot download {name}.")

    monkeypatch.setattr(verdicts, "model_folder", offline)
    with pytest.warns(UserWarning, match="words alone"):
        assert relations.compare(["每天早上喝一杯咖啡"], ["用户每天早晨都喝一杯咖啡"])[0].same == 0
