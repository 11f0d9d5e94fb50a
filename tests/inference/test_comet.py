"""Beam search and cached decoding against transformers, on a tiny random BART."""

import inspect
from dataclasses import replace

import pytest

from assistant.inference.onnx_models.comet import Comet
from assistant.inference.selfcheck import SelfCheckError, check_model

RELATIONS = ["xAttr", "xEffect", "xIntent", "xNeed", "xReact", "xWant", "oEffect", "oReact", "oWant"]
WORDS = ["<s>", "<pad>", "</s>", "<unk>", "PersonX", "adopts", "a", "puppy", "loses", "their", "job", *"bcdefghijklmn"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BartConfig, BartForConditionalGeneration, PreTrainedTokenizerFast

    from assistant.inference.convert.to_onnx import export, quantise

    folder = tmp_path_factory.mktemp("bart")
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.add_special_tokens(WORDS[:4])
    tokenizer.add_tokens([*RELATIONS, "[GEN]"])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder / "checkpoint")
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    config = BartConfig(vocab_size=tokenizer.get_vocab_size(), d_model=32, init_std=0.2, **sizes)
    model = BartForConditionalGeneration(config).eval()
    # So that sequences end at many different lengths.
    model.final_logits_bias[0, 2] = 1.5
    model.save_pretrained(folder / "checkpoint")
    export(folder / "checkpoint", "commonsense", folder / "full")
    quantise(folder / "full", "onnx-block8", folder / "quantised")
    return model, folder


@pytest.mark.parametrize("changes", [{}, {"forced_first": 0}, {"max_length": 6}, {"width": 2, "length_penalty": 1.0}])
def test_every_beam_matches_transformers(tiny, changes, reference_beams):
    model, folder = tiny
    comet = Comet(folder / "full", 1)
    comet.search = replace(comet.search, **changes)
    heads = ["PersonX adopts a puppy", "job", "PersonX loses their b c d e f"]
    prompts = [comet.prompt(head, relation) for head in heads for relation in RELATIONS]
    found = comet.generate(prompts)
    assert found == reference_beams(model, prompts, comet.search)
    assert len({beams[0] for beams in found}) > 3


def test_the_exporter_has_no_partial_left_for_python_3_14_to_bind(tiny):
    from optimum.exporters.onnx.model_configs import BartOnnxConfig

    assert isinstance(inspect.getattr_static(BartOnnxConfig, "NORMALIZED_CONFIG_CLASS"), staticmethod)


def test_the_relation_and_marker_are_single_tokens_after_the_head(tiny):
    assert Comet(tiny[1] / "full", 1).prompt("a puppy ", "xEffect") == [0, 6, 7, len(WORDS) + 1, len(WORDS) + 9, 2]


def test_the_check_accepts_the_quantised_model_and_rejects_a_stutter(tiny):
    class Stutter:
        def infer(self, head, relations):
            return [["The the the"] for _ in relations]

    full, quantised = Comet(tiny[1] / "full", 1), Comet(tiny[1] / "quantised", 1)
    assert "as at full precision" in check_model("commonsense", quantised, full)
    assert quantised.infer("PersonX adopts a puppy", []) == []
    for original in (full, None):
        with pytest.raises(SelfCheckError):
            check_model("commonsense", Stutter(), original)
