"""Chat models of a few thousand random weights, in real architectures. Each byte is a token."""

import gguf
import numpy as np

WIDTH, HEADS, INNER, STATE = 32, 2, 64, 16
# Like Qwen3.5's, it opens a reply with an empty thought, and leaves that out once the reply is history.
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"
    "<|im_start|>assistant\n<think></think>"
)
HARMONY = (
    "<|start|>system<|message|>Reasoning: {{ reasoning_effort or 'medium' }}<|end|>"
    "{% for m in messages %}{% if m.role == 'assistant' %}<|start|>assistant<|channel|>final<|message|>"
    "{% else %}<|start|>{{ m.role }}<|message|>{% endif %}{{ m.content }}<|end|>{% endfor %}<|start|>assistant"
)
CONTROLS = [
    "<|im_start|>",
    "<|im_end|>",
    "<|start|>",
    "<|channel|>",
    "<|message|>",
    "<|end|>",
    "<|return|>",
    "<|call|>",
]
TOKENS = ["<unk>", *CONTROLS, *(f"<0x{byte:02X}>" for byte in range(256))]

_FEED_FORWARD = {
    "attn_norm.weight": (WIDTH,),
    "ffn_norm.weight": (WIDTH,),
    "ffn_gate.weight": (INNER, WIDTH),
    "ffn_up.weight": (INNER, WIDTH),
    "ffn_down.weight": (WIDTH, INNER),
}
_ATTENTION = {f"attn_{part}.weight": (WIDTH, WIDTH) for part in ("q", "k", "v", "output")}
_MAMBA = {
    "ssm_in.weight": (2 * INNER + 2 * STATE + HEADS, WIDTH),
    "ssm_conv1d.weight": (INNER + 2 * STATE, 4),
    "ssm_conv1d.bias": (INNER + 2 * STATE,),
    "ssm_dt.bias": (HEADS,),
    "ssm_a": (HEADS, 1),
    "ssm_d": (HEADS, 1),
    "ssm_norm.weight": (1, INNER),
    "ssm_out.weight": (WIDTH, INNER),
}


def write_tiny(path, *, hybrid=False, template=CHATML, follows=None, pooling=False):
    """A Granite-4-H or a Llama. With `follows`, it writes after each token the one that is named for it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, "granitehybrid" if hybrid else "llama")
    _describe(writer, hybrid)
    if template:
        writer.add_chat_template(template)
    if pooling:
        writer.add_pooling_type(gguf.PoolingType.LAST)
    layers = [_MAMBA if hybrid else _ATTENTION, _ATTENTION]
    shapes = {f"blk.{n}.{name}": shape for n, one in enumerate(layers) for name, shape in (one | _FEED_FORWARD).items()}
    shapes |= dict.fromkeys(["token_embd.weight", "output.weight"], (len(TOKENS), WIDTH))
    random = np.random.default_rng(0)
    tensors = {name: random.normal(0, 0.2, shape) for name, shape in shapes.items()}
    tensors |= {"output_norm.weight": np.ones(WIDTH)} | {n: np.ones(s) for n, s in shapes.items() if "norm" in n}
    # A state that hardly decays, so that a wrong one shows in the logits.
    tensors |= {name: np.full(shape, -1e-3) for name, shape in shapes.items() if name.endswith("ssm_a")}
    tensors["output.weight"][: 1 + len(CONTROLS)] = 0
    if follows:
        tensors |= {name: np.zeros(shape) for name, shape in shapes.items()}
        for place, (token, following) in enumerate(follows.items()):
            tensors["token_embd.weight"][_number(token), place] = 1
            tensors["output.weight"][_number(following), place] = 9
    for name, values in tensors.items():
        writer.add_tensor(name, values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _number(token):
    return TOKENS.index(token if token in TOKENS else f"<0x{ord(token):02X}>")


def _describe(writer, hybrid):
    writer.add_block_count(2)
    writer.add_context_length(16384)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(INNER)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv([0, HEADS] if hybrid else HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    if hybrid:
        writer.add_ssm_conv_kernel(4)
        writer.add_ssm_inner_size(INNER)
        writer.add_ssm_state_size(STATE)
        writer.add_ssm_time_step_rank(HEADS)
        writer.add_ssm_group_count(1)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("llama")
    writer.add_token_list(TOKENS)
    writer.add_token_scores([0.0] * len(TOKENS))
    writer.add_token_types([kinds.UNKNOWN, *[kinds.CONTROL] * len(CONTROLS), *[kinds.BYTE] * 256])
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
