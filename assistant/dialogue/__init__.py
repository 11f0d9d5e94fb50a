"""One turn of a conversation: choosing a dialogue, building the prompt, checking the reply."""
