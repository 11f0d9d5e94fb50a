"""Kith's own colours."""

from textual.theme import Theme

DARK = Theme(
    name="kith-dark",
    dark=True,
    primary="#e8a35c",
    secondary="#7cc4b4",
    accent="#b9a0e8",
    success="#9ac77f",
    warning="#e6c667",
    error="#ec8078",
    foreground="#e4ded4",
    background="#17161a",
    surface="#211f25",
    panel="#2e2b33",
    variables={"text-primary": "#e8a35c", "text-secondary": "#7cc4b4", "text-accent": "#b9a0e8"},
)

LIGHT = Theme(
    name="kith-light",
    dark=False,
    primary="#a8540f",
    secondary="#1f7565",
    accent="#6b4bb3",
    success="#3f7a22",
    warning="#9a7000",
    error="#b8382e",
    foreground="#26221e",
    background="#fbf8f2",
    surface="#f1ece2",
    panel="#e4ddcf",
    variables={"text-primary": "#a8540f", "text-secondary": "#1f7565", "text-accent": "#6b4bb3"},
)
