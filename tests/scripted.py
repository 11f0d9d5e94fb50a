"""Stand-ins for the models, which answer from a script and record what they were asked."""

import re
import zlib
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from assistant.core.cancel import current_cancel
from assistant.core.errors import ModelError
from assistant.core.models import Calibration, Labels, Verdict
from assistant.inference.classifier import classify, examples

ENTAILS, NEUTRAL, CONTRADICTS = Verdict(0.98, 0.01, 0.01), Verdict(0.01, 0.98, 0.01), Verdict(0.01, 0.01, 0.98)
_FITTED = Path(__file__).parent.parent / ".pytest_cache" / "fitted"
_PLAIN_REQUEST = re.compile(r"(?i)\b(?:remind\w*|lists?|agenda|undo)\b")
_TORN = Verdict(0.35, 0.35, 0.3)
_SMALL_WORDS = {"i", "m", "am", "a", "an", "the", "is", "my", "ve", "have", "s", "to", "in", "and", "of", "what"}


def words(text):
    return set(re.findall(r"\w+", text.lower())) - _SMALL_WORDS


class ScriptedChat:
    """`replies` feeds `stream` and `completions` feeds `complete`. An exception in either is raised."""

    name = "scripted-chat"
    context_tokens = 4096

    def __init__(self):
        self.replies, self.completions = deque(), deque()
        self.prompts, self.side_prompts, self.warmed = [], [], []
        self.scorer = lambda messages, options: [0.0] * len(options)
        self.cleared = 0

    def count_tokens(self, text):
        return (len(text) + 3) // 4

    def stream(self, messages, sampling):
        self.prompts.append(list(messages))
        for piece in re.findall(r"\s*\S+", self._next(self.replies, "Noted.")):
            current_cancel().check()
            yield piece

    def warm(self, messages):
        self.warmed.append(list(messages))

    def complete(self, messages, sampling, prefix=""):
        self.side_prompts.append(list(messages))
        return self._next(self.completions, "")

    def score(self, messages, options, prefix=""):
        self.side_prompts.append(list(messages))
        return self.scorer(messages, options)

    def clear(self):
        self.cleared += 1

    @staticmethod
    def _next(script, default):
        current_cancel().check()
        answer = script.popleft() if script else default
        if isinstance(answer, Exception):
            raise answer
        return answer


@dataclass
class ScriptedEmbedder:
    """Hashed words: texts are near when they share some."""

    name: str = "scripted-embedder"
    dimensions: int = 128

    def embed_passages(self, texts):
        vectors = np.full((len(texts), self.dimensions), 1e-4, dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for word in words(text):
                row[zlib.crc32(word.encode()) % self.dimensions] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_queries(self, texts):
        return self.embed_passages(texts)


@dataclass
class ScriptedNli:
    """A premise entails whatever uses only its words. `clashes` lists pairs of phrases that contradict."""

    clashes: list = field(default_factory=list)
    pairs: list = field(default_factory=list)
    error: Exception | None = None

    def judge(self, pairs):
        current_cancel().check()
        if self.error and pairs:
            raise self.error
        self.pairs += pairs
        return [self._verdict(premise.lower(), hypothesis.lower()) for premise, hypothesis in pairs]

    def _verdict(self, premise, hypothesis):
        if words(hypothesis) <= words(premise):
            return ENTAILS
        for a, b in ((a.lower(), b.lower()) for a, b in self.clashes):
            if (a in premise and b in hypothesis) or (b in premise and a in hypothesis):
                return _TORN if "no longer true" in hypothesis else CONTRADICTS
        return NEUTRAL


class ScriptedReranker:
    def score(self, query, texts):
        return [20 * len(words(query) & words(text)) / max(1, len(words(query))) - 10 for text in texts]


@dataclass
class ScriptedCommonsense:
    """`tails` maps a relation to its tails, whatever the head."""

    tails: dict = field(default_factory=dict)
    heads: list = field(default_factory=list)

    def infer(self, head, relations):
        self.heads.append(head)
        return [self.tails.get(relation, ["none"]) for relation in relations]


# For each table, the label of the first pattern that a text has. Only as much as the tests' own sentences need.
LABELS = {
    "requests": [
        ("advice", r"suggest|recommend|should i"),
        ("general", r"^(write|translate|explain)"),
        ("former", r"\bbefore\b.*\?"),
        ("recall", r"^(wh|how|do|did|am).*\b(i|my|mine|we)\b"),
        ("general", r"\?$"),
        ("remark", ""),
    ],
    "replies": [
        ("action", r"^i've (set|added|cancelled)"),
        ("decline", r"don't (know|have)"),
        ("claim", r"^(since )?your? (?!could|can)"),
        ("other", ""),
    ],
    "messages": [("pretend", "let's pretend"), ("nothing", r"^(wh|how)"), ("news", r"\b(i|my|we)\b"), ("nothing", "")],
    "facts": [
        ("instruction", "i want you to"),
        ("allergy", "allergic"),
        ("diet", "vegan|vegetarian|don't eat"),
        ("name", "my name"),
        ("pet", r"\b(dog|cat)\b"),
        ("family", "my (sister|brother|son|boss)"),
        ("home", "live|moved"),
        ("job", "work"),
        ("likes", "love|like"),
        ("dislikes", "hate"),
        ("mood", "tired"),
        ("plan", r"\bfly(ing)? to|\bwill\b"),
        ("possession", ""),
    ],
    "wordings": [("replaces", "moved|sold|no longer"), ("adds", r"\b(also|too)\b"), ("states", "")],
    "breadths": [("every", r"\ball\b"), ("pointed", r"^(when|how)"), ("other", r"^i('m so| signed)"), ("open", "")],
    "scopes": [("whole", "summar"), ("part", "")],
    "references": [
        ("naming", r"calls? (her|him)|for short"),
        ("other", r"^my (mother|boss)"),
        ("person", r"\b(she|he|her|him|his)\b"),
        ("thing", r"^it\b"),
        ("apart", ""),
    ],
    "secrets": [("secret", r"^(?!i forgot).*(password(?! manager)|\bpin\b|door code|sign in)"), ("none", "")],
    "circumstances": [("some", r"at breakfast|after lunch|on (night )?shifts"), ("none", "")],
    "cues": [
        ("calls themselves quiet", "introvert"),
        ("voices worry", "worried|nervous|go wrong"),
        ("writes bluntly", "useless|shut up|wasting"),
        ("none", ""),
    ],
    "slots": [("one", "^where"), ("many", "")],
}


class ScriptedModels:
    """Delete a role from `installed` to make it missing.

    `skills` names those that the chat model has passed. `labels[table]` may be given more (label, pattern) rules.
    Without an embedder's sense, much talk looks like a request for an action. So only a plain one is taken for
    that, unless `reads_any_request` is set.
    """

    def __init__(self):
        self.installed = {
            "chat": ScriptedChat(),
            "embedder": ScriptedEmbedder(),
            "nli": ScriptedNli(),
            "reranker": ScriptedReranker(),
            "commonsense": ScriptedCommonsense(),
        }
        self.unloaded = []
        self.skills = set()
        self.reads_any_request = False
        self.labels = {table: [] for table in LABELS}

    def calibration(self, skill):
        return Calibration(self.has("chat") and skill.name in self.skills)

    def classify(self, table, texts):
        if table == "actions" and not (self.reads_any_request or any(map(_PLAIN_REQUEST.search, texts))):
            return [Labels({name: float(name == "none") for name, _ in examples(table)}) for _ in texts]
        if table not in LABELS:
            # As Kith does with no embedder: by the words of the real examples.
            return classify(table, texts, None, _FITTED)
        names, rules = {label for label, _ in examples(table)}, [*self.labels[table], *LABELS[table]]
        chosen = [next(label for label, form in rules if re.search(form, text, re.IGNORECASE)) for text in texts]
        return [Labels({name: 0.95 if name == one else 0.05 / (len(names) - 1) for name in names}) for one in chosen]

    def has(self, role):
        return role in self.installed

    def _get(self, role):
        if role not in self.installed:
            raise ModelError(f"The {role} model is not installed. Run `kith models setup`.")
        return self.installed[role]

    def chat(self):
        return self._get("chat")

    def embedder(self):
        return self._get("embedder")

    def nli(self):
        return self._get("nli")

    def reranker(self):
        return self._get("reranker")

    def commonsense(self):
        return self._get("commonsense")

    def unload(self, *roles):
        self.unloaded += roles
