"""The chat model: llama.cpp in a child process. Only `chat` is imported by the parent."""
