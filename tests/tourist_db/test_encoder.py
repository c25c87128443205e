import numpy as np
import pytest

from cicerone.errors import Invalid
from tourist_db.meaning.encoder import Encoder, encoder


def test_like_meanings_lie_closer_than_unlike():
    paintings, gallery, pool = encoder().vectors(["see paintings", "art gallery", "swimming pool"])
    assert paintings @ gallery > paintings @ pool + 0.2
    assert np.linalg.norm(pool) == pytest.approx(1, abs=1e-5)


def test_each_word_is_the_mean_of_its_own_pieces():
    shares = encoder().pieces(["a", "smorgasbord", "please"]).shares
    assert shares.sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    assert [count > 1 for count in (shares > 0).sum(axis=1)] == [False, True, False]


def test_no_texts_give_no_vectors():
    assert encoder().vectors([]).shape == (0, 384)


def test_a_folder_without_the_model_is_named(tmp_path):
    with pytest.raises(Invalid, match=r"lacks onnx/model_quantized\.onnx"):
        Encoder(tmp_path)
