#include "core/loaded/schema_file.h"

#include <filesystem>
#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/base/utf16.h"
#include "core/io/input.h"

namespace wiretape::loaded {
namespace {

// Nothing if its byte-order mark says UTF-16, and it is not.
std::optional<std::string> AsUtf8(ByteView bytes) {
  if (AsText(bytes).starts_with("\xff\xfe")) return Utf16ToUtf8(bytes, std::endian::little);
  if (AsText(bytes).starts_with("\xfe\xff")) return Utf16ToUtf8(bytes, std::endian::big);
  return std::string(AsText(bytes));
}

// So that a checkout on Windows writes the same trace as any other.
std::string WithPlainLineEnds(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\r\n")) continue;
    plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

}  // namespace

Result<std::shared_ptr<const SchemaFile>> ReadSchemaFile(const std::string& path) {
  Result<Input> input = Input::Open(path);
  if (!input) return Forward(input);
  const ByteView bytes = input->Peek(kMaxSchemaBytes + 1);
  if (!input->status()) return Forward(input->status());
  if (!input->damage().empty()) return Fail("{}: {}", input->name(), input->damage());
  const std::optional<std::string> text = AsUtf8(bytes);
  if (bytes.size() > kMaxSchemaBytes || (text && text->size() > kMaxSchemaBytes))
    return Fail("{}: is over the limit of {} MiB", input->name(), kMaxSchemaBytes / kMiB);
  if (!text || text->contains('\0'))
    return Fail("{}: is not text in UTF-8, or in UTF-16 with a byte-order mark", input->name());
  return std::make_shared<const SchemaFile>(std::filesystem::path(path).filename(),
                                            WithPlainLineEnds(*text));
}

Status AddSchemaFile(ProtocolList& protocols, const std::string& path) {
  Result<std::shared_ptr<const SchemaFile>> file = ReadSchemaFile(path);
  if (!file) return Forward(file);
  return protocols.AddSchema(std::move(*file), path);
}

}  // namespace wiretape::loaded
