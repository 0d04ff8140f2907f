"""Prints the C++ source that holds the given text files. Usage: embed.py FILE..."""

import sys
from pathlib import Path

print('#include "conformance/suite/embedded_vectors.h"')
print("using namespace std::literals;")
print("std::span<const wiretape::EmbeddedFile> wiretape::EmbeddedVectors() {")
print("static constexpr EmbeddedFile kFiles[] = {")
for path in sorted(sys.argv[1:]):
    text = Path(path).read_text(encoding="utf-8")
    sys.stdout.flush()
    sys.stdout.buffer.write(f'{{"{path}"sv, R"embedded({text})embedded"sv}},\n'.encode())
print("};\nreturn kFiles;\n}")
