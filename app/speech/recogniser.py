"""Whisper, as a source of scored N-best lists."""

import math
from dataclasses import replace
from typing import NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.vad import VadOptions, get_speech_timestamps
from tokenizers import Tokenizer

from app.english.language import Primer, words_in
from app.speech.decoding import decode
from app.speech.models import whisper_folder
from app.speech.settings import MAX_SECONDS, RATE, THREADS, Samples
from cicerone.wire.turns import ScoredText

BEAM = 5
SHORT_WINDOW_SECONDS, LONG_WINDOW_SECONDS = 8, 20
"""Whisper's own 30 s are mostly padding. A short window is far quicker, but can loop."""
QUICK_WINDOW_SECONDS = 4
"""Beyond the length of the speech."""
MAX_PROMPT_TOKENS = 210
TOKENS_PER_SECOND = 7
"""More than anyone says, so a hypothesis of that length is repeating itself."""
KEYWORD_ODDS = 3
DOUBT = 0.15
"""The confidences sum to the list's likelihood to this power. It is small because most unlisted
hypotheses differ from a listed one only in an unimportant word."""
_VOICE = VadOptions(threshold=0.35, min_silence_duration_ms=800, speech_pad_ms=300)


class Guess(NamedTuple):
    text: str
    score: float
    """The mean log probability of its tokens."""
    tokens: int
    endless: bool


class Recogniser:
    def __init__(self, name: str) -> None:
        folder = whisper_folder(name)
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=THREADS
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        task = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]

    def __call__(
        self, sound: bytes | Samples, primer: Primer, quick: bool = False
    ) -> list[ScoredText]:
        """The likeliest words in a file or in samples. Where nobody spoke, the list is empty.

        `quick` gives one guess at half the cost, to show while the visitor is still speaking.
        """
        speech = _speech_in(decode(sound) if isinstance(sound, bytes) else sound)
        if not len(speech):
            return []
        window = min(MAX_SECONDS, max(SHORT_WINDOW_SECONDS, 5 * len(speech) // (2 * RATE)))
        prompt = f"{primer.vocabulary} {primer.question}"
        if quick:
            guesses = self._search(speech, QUICK_WINDOW_SECONDS + len(speech) // RATE, prompt, 1)
        else:
            guesses = self._search(speech, window, prompt)
        if _is_astray(guesses[0], primer) and not quick:
            primer = replace(primer, question="")
            guesses = self._search(speech, max(window, LONG_WINDOW_SECONDS), primer.vocabulary)
        return _posteriors([guess for guess in guesses if not _is_astray(guess, primer)], primer)

    def _search(
        self, speech: Samples, window_seconds: int, prompt: str, beam: int = BEAM
    ) -> list[Guess]:
        """A beam search's guesses, by falling mean log probability."""
        window = np.zeros(RATE * min(window_seconds, MAX_SECONDS), np.float32)
        window[: len(speech)] = speech[: len(window)]
        features = np.ascontiguousarray(self._features(window, padding=0)[None], np.float32)
        before = self._tokenizer.encode(f" {prompt.strip()}", add_special_tokens=False).tokens
        tokens = ["<|startofprev|>", *before[-MAX_PROMPT_TOKENS:], *self._start]
        longest = 10 + TOKENS_PER_SECOND * len(speech) // RATE
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features),
            [tokens],
            beam_size=beam,
            num_hypotheses=beam,
            # CTranslate2 generates at most half of this, and counts the prompt in the whole.
            max_length=max(2 * longest, len(tokens) + longest),
            return_scores=True,
        )
        return [
            Guess(self._tokenizer.decode(ids).strip(), score, len(ids), len(ids) >= longest)
            for ids, score in zip(result.sequences_ids, result.scores, strict=True)
        ]


def _speech_in(samples: Samples) -> Samples:
    """Only the spans with a voice, as Whisper makes words up for silence and noise."""
    spans = get_speech_timestamps(samples, _VOICE) if len(samples) else []
    return np.concatenate([samples[:0], *(samples[span["start"] : span["end"]] for span in spans)])


def _letters(text: str) -> str:
    return "".join(words_in(text))


def _is_astray(guess: Guess, primer: Primer) -> bool:
    """Whether a guess repeats itself or copies the question, as when the words are unclear."""
    heard, question = _letters(guess.text), _letters(primer.question)
    return guess.endless or (
        len(heard) > len(question) / 2 > 0 and question.startswith(heard[: len(question)])
    )


def _posteriors(guesses: list[Guess], primer: Primer) -> list[ScoredText]:
    """The guesses as an N-best list. Those that differ only in capitals or commas are merged."""
    merged: dict[str, ScoredText] = {}
    listed = 0.0
    for guess in guesses:
        if letters := _letters(guess.text):
            # A guess that breaks off early must not gain by having fewer tokens to pay for.
            likelihood = math.exp(guess.score * max(guess.tokens, guesses[0].tokens))
            boost = KEYWORD_ODDS ** len(primer.keywords.intersection(words_in(guess.text)))
            merged.setdefault(letters, ScoredText(guess.text, 0)).confidence += likelihood * boost
            listed += likelihood
    if not listed:
        return []
    scale = min(listed, 1) ** DOUBT / sum(entry.confidence for entry in merged.values())
    ranked = sorted(merged.values(), key=lambda entry: -entry.confidence)
    heard = [ScoredText(entry.text, round(scale * entry.confidence, 4)) for entry in ranked]
    return [entry for entry in heard if entry.confidence]
