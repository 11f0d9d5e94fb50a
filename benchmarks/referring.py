"""How much of what refers to a forgotten name is offered as likely, and how much else.

    python benchmarks/referring.py

Each line of `referring.tsv`, which is model-labelled, has a name, a message that holds it, and the user's next
messages: `+` if they should go with it, and `-` if they should stay. No fact has been read from them.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

from assistant import Assistant


def main() -> None:
    cases = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
    messages = [
        {"role": "user", "content": text.lstrip("+-"), "conversation": name} for name, *texts in cases for text in texts
    ]
    offered, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, Assistant.open(Path(scratch, "home")) as kith:
        (path := Path(scratch, "messages.jsonl")).write_text("\n".join(map(json.dumps, messages)), encoding="utf-8")
        kith.import_file(path)
        for name, _, *later in cases:
            likely = {one.text for one in kith.forget(matching=name, dry_run=True).likely}
            for sign, text in ((one[0], one[1:]) for one in later):
                total[sign] += 1
                offered[sign] += text in likely
                if (text in likely) != (sign == "+"):
                    print(f"  {name}: {sign}{text}")
    print(f"Offered {offered['+']} of {total['+']} that refer to it, and {offered['-']} of {total['-']} that don't")


if __name__ == "__main__":
    main()
