"""Prints a C++ function that returns the given text files. Usage: embed.py FUNCTION FILE..."""

import sys
from pathlib import Path

function, *paths = sys.argv[1:]
lines = [
    "#include <span>",
    '#include "core/base/embedded_file.h"',
    "using namespace std::literals;",
    f"namespace wiretape {{ std::span<const EmbeddedFile> {function}() {{",
    "static constexpr EmbeddedFile kFiles[] = {",
]
for path in sorted(paths):
    text = Path(path).read_text(encoding="utf-8")
    lines.append(f'{{"{path}"sv, R"embedded({text})embedded"sv}},')
lines.append("}; return kFiles; } }\n")
sys.stdout.buffer.write("\n".join(lines).encode())
