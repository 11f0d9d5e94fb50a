"""BLEU and ROUGE for one sentence, from the standard libraries."""

from collections.abc import Sequence

from assistant.core.errors import InputError
from assistant.core.installation import Installation

MEASURES = ("BLEU-1", "ROUGE-1", "ROUGE-L")


class Overlap:
    def __init__(self) -> None:
        try:
            from rouge_score.rouge_scorer import RougeScorer
            from rouge_score.tokenizers import DefaultTokenizer
            from sacrebleu.metrics.bleu import BLEU
        except ImportError as error:
            mend = Installation.of_this_copy().adding("eval")
            raise InputError(f"This evaluation needs {error.name}. Run {mend}.") from error
        self._bleu = BLEU(lowercase=True, max_ngram_order=1, effective_order=True)
        self._rouge = RougeScorer(["rouge1", "rougeL"], tokenizer=DefaultTokenizer(use_stemmer=True))

    def scores(self, text: str, references: Sequence[str]) -> dict[str, float]:
        """Each from 0 to 100. ROUGE is the F-measure against the closest reference."""
        rouge = self._rouge.score_multi(references, text)
        bleu = self._bleu.sentence_score(text, references).score
        return dict(zip(MEASURES, (bleu, 100 * rouge["rouge1"].fmeasure, 100 * rouge["rougeL"].fmeasure), strict=True))
