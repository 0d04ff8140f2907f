"""Prints a reference page from what the binary says of itself.

Usage: reference_docs.py WIRETAPE rules|messages
"""

import json
import subprocess
import sys
from collections import defaultdict
from typing import Any

RULES_INTRO = """# Rules

An error fails `check`, and a warning does not. [nebula.md](nebula.md) and
[minecraft.md](minecraft.md) say how traffic is judged, and [schemas.md](schemas.md#rules) which of
these a protocol of your own gets. `tools/update_docs.sh` writes this page.

| Rule | Severity | Protocols | Raised when |
| --- | --- | --- | --- |"""

MESSAGES_INTRO = """# Messages

All of Nebula and Beta, and the entity packets of Bedrock and Java, with their fields in the newest
version that has them. `[]` is a list and `{}` an object; [json-lines.md](json-lines.md) says how
values are spelt. `tools/update_docs.sh` writes this page. For any other packet or version:
`wiretape messages --protocol java --protocol-version 767 set_slot`."""


def ask(wiretape: str, *arguments: str) -> Any:
    return json.loads(subprocess.check_output([wiretape, *arguments, "--json"]))


def rules_page(wiretape: str) -> list[str]:
    lines = [RULES_INTRO]
    for rule in ask(wiretape, "rules")["rules"]:
        protocols = "all" if len(rule["protocols"]) == 4 else ", ".join(rule["protocols"])
        lines.append(f"| `{rule['rule']}` | {rule['severity']} | {protocols} | {rule['summary']} |")
    return lines


def messages_page(wiretape: str) -> list[str]:
    lines = [MESSAGES_INTRO]
    for protocol, versions in ask(wiretape, "messages")["versions"].items():
        found: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for version in versions:
            flags = ["--protocol", protocol, "--protocol-version", str(version)]
            for message in ask(wiretape, "messages", *flags)["messages"]:
                if message["peripheral"]:
                    continue
                sender = " (client)" if message["from"] == "client" else ""
                found[f"`{message['message']}`{sender}"].append(message)
        lines += [f"\n## {protocol}\n"]
        lines += ["| Message | Id | Versions | Fields |\n| --- | --- | --- | --- |"]
        for name, forms in found.items():
            first, last = forms[0]["version"], forms[-1]["version"]
            span = "all" if len(forms) == len(versions) else f"{first} to {last}"
            lines.append(f"| {name} | {forms[-1]['id']} | {span} | {forms[-1]['fields']} |")
    return lines


if __name__ == "__main__":
    print(*{"rules": rules_page, "messages": messages_page}[sys.argv[2]](sys.argv[1]), sep="\n")
