"""Telling passwords, PINs and keys from facts."""

import re

_NAMED = re.compile(
    r"""\b(?:pass\s?(?:word|phrase|code|key)s?|passwd|pwd?|pins?|cv[vc]|otp|2fa|ssn|iban|log-?in|credentials?|
        (?:api|secret|private|access|ssh|licen[cs]e|product|recovery|encryption|wi-?fi|auth\w*|bearer|github)
            [\s_-]?(?:key|token|secret)s?|token|
        (?:security|door|gate|alarm|lock|safe|access|entry|unlock|backup|recovery|verification|sort|garage|key\w*)
            \s(?:code|combination|combo|answer)s?|
        (?:seed|recovery|secret)\s(?:phrase|words)|combination(?=[^.!?]*\d)|
        (?:card|account|routing|passport|social\ssecurity|national\sinsurance)\s(?:number|no)|
        code\s(?:to|for))\b
        (?:[^.!?]{0,50}?(?:\b(?:is|was|are|to|as)\b|['’]s\b|[:=])\s*\S|\s+\S*\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_VALUE_FIRST = re.compile(
    r"\S\s+(?:is|as|for)\s+(?:my|the|our)\s+(?:\S+\s+){0,2}(?:pass\s?(?:word|phrase|code)|pin)\b(?!\s+manager)", re.I
)
_KEY_SHAPED = re.compile(
    r"\b(?=[\w+/-]*\d)(?=[\w+/-]*[A-Za-z]\d|[\w+/-]*\d[A-Za-z])[\w+/-]{20,}"
    r"|\b(?:\d[ -]?){13,19}\b|\b\d{3}-\d\d-\d{4}\b|PRIVATE KEY"
    # Letters and digits with a symbol among them, as no word or address has.
    r"|(?<!\S)(?=[^\s/]*\d)(?=[^\s/]*[A-Z])(?=[^\s/]*[a-z])(?=[^\s/]*\w[!#$%^&*]\w)[^\s/]{8,64}(?!\S)"
)


def holds_secret(text: str) -> bool:
    """Errs towards yes: a lost fact costs less than a password shown in a prompt or a profile."""
    return any(pattern.search(text) for pattern in (_NAMED, _VALUE_FIRST, _KEY_SHAPED))
