"""Which models run, and how."""

from pydantic import Field

from assistant.core.settings.section import SettingsSection

SERVER = "server/"
"""Before the name of one of the server's models, to tell it from a model on disk."""


class ModelSettings(SettingsSection):
    chat: str = ""
    """A name from `kith models list`, a GGUF file or a model folder; empty takes the preset's."""
    embedder: str = ""
    """A name from `kith models list` or a model folder; empty takes the preset's."""
    nli: str = ""
    """A name from `kith models list` or a model folder; empty takes the preset's."""
    reranker: str = ""
    """A name from `kith models list` or a model folder; empty takes the preset's."""
    commonsense: str = ""
    """A name from `kith models list` or a model folder; empty takes the preset's."""
    threads: int = Field(default=0, ge=0, le=256)
    """Threads for each model; 0 takes the number of physical cores."""
    context_tokens: int = Field(default=4096, ge=512)
    """The most tokens that the chat model holds at once. Its memory use grows with this."""
    gpu_layers: int = Field(default=-1, ge=-1)
    """How many of the chat model's layers go on the GPU, where llama.cpp was built for one; -1 is all."""
    server_url: str = Field(default="", pattern=r"^(https?://\S+)?$")
    """An OpenAI-compatible server that replaces the built-in chat model, such as `http://127.0.0.1:11434/v1`."""
    server_model: str = ""
    """The model to ask that server for; empty takes the first chat model that it runs itself."""
    use_server: bool = True
    """False chats with `chat` and keeps the server's settings for later. `kith models use` sets it."""
    server_key_variable: str = ""
    """The name of the environment variable that holds the server's API key, if it needs one."""
    server_timeout: float = Field(default=120, gt=0, le=86400)
    """How many seconds the server may stay silent."""
    server_consent: str = ""
    """The other machines that may be sent your messages and memories: the server's host, and any that it relays to."""

    @property
    def served(self) -> bool:
        return bool(self.server_url) and self.use_server

    def choosing(self, id: str) -> dict[str, str | bool]:
        """The settings that make the model with this id the chat model."""
        if not self.server_url:
            return {"chat": id}
        if id.startswith(SERVER):
            return {"server_model": id.removeprefix(SERVER), "use_server": True}
        return {"chat": id, "use_server": False}
