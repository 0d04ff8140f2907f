"""Prints a man page or a bash completion, made of what the program's --help says.

Usage: from_help.py WIRETAPE man|bash
"""

import re
import subprocess
import sys
from typing import NamedTuple

# Two spaces, a term, and after a wider gap or on the next line its description.
ENTRY = re.compile(r"^  (\S.*?)(?: {2,}|\n {3,})(\S.*)$", re.MULTILINE)

SEE_ALSO = """The manual starts at /usr/share/doc/wiretape/README.md.
The hooks and the testee hosts are in /usr/share/wiretape.
In the tarball, its own folder takes the place of /usr."""


class Help(NamedTuple):
    summary: str
    usage: str
    sections: dict[str, str]  # By heading. The text at the end that has none is under "".

    def entries(self, heading: str) -> list[tuple[str, str]]:
        return ENTRY.findall(self.sections.get(heading, ""))


def ask(wiretape: str, *command: str) -> Help:
    text = subprocess.check_output([wiretape, *command, "--help"], text=True)
    head, *paragraphs = text.strip().split("\n\n")
    summary, usage = head.split("\nUsage: ")
    sections = {}
    for paragraph in paragraphs:
        heading, _, body = paragraph.partition("\n")
        if heading.endswith(":"):
            sections[heading.removesuffix(":")] = body
        else:
            sections[""] = paragraph
    return Help(summary, usage, sections)


def roff(text: str) -> str:
    """The text as a line that roff prints as it is."""
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def man_section(name: str, command: Help) -> list[str]:
    lines = [f".SS {name}", roff(command.summary + "."), ".PP", ".B " + roff(command.usage)]
    for term, meaning in command.entries("Positionals") + command.entries("Options"):
        if term != "-h,--help":
            lines += [".TP", ".B " + roff(term.removesuffix(" REQUIRED")), roff(meaning + ".")]
    return [*lines, ".PP", "Example:", roff(command.sections["Example"].strip())]


def man_page(version: str, program: Help, commands: dict[str, Help]) -> list[str]:
    inputs, _, exits = program.sections[""].partition("\nExit: ")
    lines = [f'.TH WIRETAPE 1 "" "{version}"', ".ad l", ".nh", ".SH NAME"]
    lines += ["wiretape \\- record, replay and check the protocols that replicate game entities"]
    lines += [".SH SYNOPSIS", ".B wiretape", "COMMAND [OPTIONS]"]
    lines += [".SH DESCRIPTION", roff(program.summary), roff(inputs), ".SH COMMANDS"]
    for name, command in commands.items():
        lines += man_section(name, command)
    lines += [".SH EXIT STATUS", roff(" ".join(exits.split()))]
    return [*lines, ".SH SEE ALSO", SEE_ALSO]


def bash_completion(commands: dict[str, Help]) -> list[str]:
    """Completes commands and flags, and leaves the rest to bash, which offers files."""
    lines = ["_wiretape() {", "  local word=${COMP_WORDS[COMP_CWORD]} choices"]
    lines += ["  case $COMP_CWORD:${COMP_WORDS[1]}:$word in"]
    lines += [f'    1:*) choices="{" ".join(commands)} --help --version" ;;']
    for name, command in commands.items():
        terms = (term.split()[0] for term, _ in command.entries("Options"))
        flags = " ".join(terms).replace(",", " ")
        lines += [f'    *:{name}:-*) choices="{flags}" ;;']
    lines += ["    *) return ;;", "  esac"]
    lines += ['  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")', "}"]
    return [*lines, "complete -o bashdefault -o default -F _wiretape wiretape"]


def main(wiretape: str, kind: str) -> None:
    program = ask(wiretape)
    commands = {name: ask(wiretape, name) for name, _ in program.entries("Subcommands")}
    version = subprocess.check_output([wiretape, "--version"], text=True).strip()
    lines = man_page(version, program, commands) if kind == "man" else bash_completion(commands)
    print("\n".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
