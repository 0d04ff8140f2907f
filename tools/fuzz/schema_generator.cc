#include "tools/fuzz/schema_generator.h"

#include <fmt/format.h>

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/text.h"

namespace wiretape::fuzz {
namespace {

// Each statement draws at most once, since the order of a function's arguments is unspecified.
class SchemaGenerator {
 public:
  explicit SchemaGenerator(ByteView choices) : choices_(choices) {}

  std::string Schema() {
    std::string text =
        "protocol fuzz\nversions 1 2\ncompatible 1 2\nroles client server\n"
        "link client to server port 7000\nlink server to server magic 0x01\n";
    text += Pick({"", "byte_order little\n", "bit_order msb\n"});
    text += Pick({"framing tcp prefix u8\n", "framing tcp prefix varint\n", "framing udp\n",
                  "framing tcp\n", "framing litenetlib\n", "framing raknet\n"});
    text += Pick({"", "header { size: whole_length(u8), type: u8 @id }\n",
                  "header { type: varint @id, size: rest_length(varint) }\n",
                  "header { word: bits u8 { type: 0..2 @id, channel: 3..7 } }\n"});
    text += fmt::format("type Named {}\n", Record(1));
    int id = 0;
    for (const std::string_view mark : {"@hello", "@spawn", "@update", "@transfer", "@remove"}) {
      ++id;
      text += fmt::format("message m{0} id {0} {1} {{\n", id, mark);
      text +=
          Pick({"id: u8 @entity, epoch: u8 @epoch\n", "id: text(u8) @entity, epoch: i64 @epoch\n",
                "id: [u8 @entity; u8], epoch: u8 @epoch, owner: u8 @owner\n",
                "id: u8 @entity, epoch: u8 @epoch, v: u8 @version, node: text(1) @node\n"});
      text += fmt::format("...: {}\n}}\n", Record(0));
    }
    return text;
  }

 private:
  static constexpr int kDeepest = 4;

  // 0 once the bytes are used up.
  size_t Below(size_t count) {
    if (choices_.empty()) return 0;
    const uint8_t byte = choices_.front();
    choices_ = choices_.subspan(1);
    return byte % count;
  }

  std::string_view Pick(std::initializer_list<std::string_view> words) {
    return words.begin()[Below(words.size())];
  }

  std::string Record(int depth) {
    const size_t outer_integers = integers_.size();
    std::vector<std::string> fields;
    for (size_t count = Below(5); count > 0; --count) fields.push_back(Field(depth));
    for (size_t count = Below(8); count > 5; --count) {
      const std::string_view start = Pick({"section", "section unless default", "section since 2"});
      const std::string name = NewName();
      fields.push_back(fmt::format("{} {{ {}: {} }}", start, name, Type(depth + 1)));
    }
    integers_.resize(outer_integers);
    return fmt::format("{{ {} }}", Join(fields));
  }

  std::string NewName() {
    ++names_;
    return fmt::format("f{}_", names_);
  }

  std::string Field(int depth) {
    const std::string name = NewName();
    if (Below(3) == 1) {
      integers_.push_back(name);
      return fmt::format("{}: {}", name,
                         Pick({"u8", "i8 = -1", "varint", "enum u8 { a, b }", "bool", "u64"}));
    }
    std::string qualifier(Pick({"", "", "", " since 2", " until 1"}));
    if (!integers_.empty() && Below(3) == 1) qualifier += fmt::format(" if {}", EarlierInteger());
    return fmt::format("{}{}: {}", name, qualifier, Type(depth + 1));
  }

  std::string_view EarlierInteger() { return integers_[Below(integers_.size())]; }

  std::string Length() {
    if (!integers_.empty() && Below(3) == 1) {
      const std::string field(EarlierInteger());
      return field + std::string(Pick({"", " * 2", " - 1"}));
    }
    return std::string(Pick({"u8", "varint", "i16", "2", "0", "u8 - 1", "u8 * 2", "rest"}));
  }

  std::string Leaf() {
    if (is_in_stream_) {
      return std::string(
          Pick({"u3", "bool", "i11", "varint", "zigzag64", "f16", "f32", "u64", "text(u4)",
                "quantized(u10, -1, 1)", "const u2 1", "{ align }", "utf16(u2)"}));
    }
    return std::string(Pick({"u8",
                             "i24",
                             "u64le",
                             "zigzag32",
                             "uvarint128",
                             "f16",
                             "f32",
                             "f64 @personal",
                             "bool",
                             "uuid @related",
                             "nothing",
                             "scaled(i16, 1/32)",
                             "const 0xcafe",
                             "const varint 300",
                             "text(until 0)",
                             "text(padded 3) @secret",
                             "utf16(u8)",
                             "u16 @secret",
                             "u8 @reserved",
                             "u8 @incidental",
                             "flags u8 { a, b = 7 } @kind",
                             "bits u16 { a: 0..4 signed, b: 5..15 }",
                             "u16 or 0xffff",
                             "u8 or end",
                             "opaque \"unknown\"",
                             "[u8; until 0xff]",
                             "[{ more: bool }; while more]"}));
  }

  std::string Type(int depth) {
    const size_t choice = depth < kDeepest ? Below(14) : 0;
    switch (choice) {
      case 1:
        return Record(depth);
      case 2: {
        const std::string item = Type(depth + 1);
        return fmt::format("[{}; {}]", item, Length());
      }
      case 3:
        return fmt::format("text({})", Length());
      case 4:
        return fmt::format("bytes({})", Length());
      case 5:
        return fmt::format("({}, u8)?", Type(depth + 1));
      case 6:
        return is_in_stream_ ? Leaf() : fmt::format("sized(u8, {})", Record(depth));
      case 7: {
        const bool was_in_stream = std::exchange(is_in_stream_, true);
        std::string stream = "stream " + Record(depth);
        is_in_stream_ = was_in_stream;
        return stream;
      }
      case 8:
        return Match(depth);
      case 9:
        return std::string(Pick({"Named", "Named?", "[Named; u8]"}));
      default:
        return Leaf();
    }
  }

  std::string Match(int depth) {
    if (integers_.empty()) return Leaf();
    std::string text = fmt::format("match {} {{", EarlierInteger());
    text += fmt::format("\n0: {}", Type(depth + 1));
    text += fmt::format("\n1: {}", Type(depth + 1));
    return text + std::string(Pick({"\n}", "\nelse: nothing }"}));
  }

  ByteView choices_;
  std::vector<std::string> integers_;  // The earlier fields that a name can mean here.
  int names_ = 0;
  bool is_in_stream_ = false;
};

}  // namespace

std::string GenerateSchema(ByteView choices) { return SchemaGenerator(choices).Schema(); }

}  // namespace wiretape::fuzz
