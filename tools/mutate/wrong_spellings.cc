#include "tools/mutate/wrong_spellings.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>

#include "conformance/suite/certificate.h"
#include "conformance/suite/suite.h"
#include "core/base/text.h"
#include "core/wire/byte_writer.h"
#include "protocols/built_in.h"

namespace wiretape::mutate {
namespace {

// A field does not say how it is coded, so these tell its kind from its value and its bytes.

std::optional<uint64_t> IntegerIn(const FieldSpan& field) {
  if (!field.value) return std::nullopt;
  if (field.value->kind() == Value::Kind::kInteger) return field.value->integer();
  if (field.value->style() != Value::Style::kNumber) return std::nullopt;
  if (const auto negative = ParseNumber<int64_t>(field.value->text())) return *negative;
  return ParseNumber<uint64_t>(field.value->text());
}

// The number on the wire, if the field is a varint of more than one byte.
std::optional<uint64_t> VarintIn(const FieldSpan& field, ByteView bytes) {
  const std::optional<uint64_t> value = IntegerIn(field);
  ByteReader in(bytes);
  const auto wire = in.ReadVarint<uint64_t>();
  if (!value || bytes.size() < 2 || in.failed() || in.remaining() > 0) return std::nullopt;
  const uint64_t without_zigzag = (wire >> 1) ^ (0 - (wire & 1));
  const bool matches =
      static_cast<uint32_t>(wire) == static_cast<uint32_t>(*value) || without_zigzag == *value;
  return matches ? std::optional(wire) : std::nullopt;
}

bool IsFixedInteger(const FieldSpan& field, ByteView bytes) {
  return IntegerIn(field) && bytes.size() > 1 && !VarintIn(field, bytes);
}

bool IsReal(const FieldSpan& field) {
  return field.value && field.value->kind() == Value::Kind::kReal;
}

bool IsVectorOfFloats(const FieldSpan& field) {
  return field.value && field.value->is_array() && field.value->size() == 3 &&
         field.size == 3 * sizeof(float) && field.value->items()[0].kind() == Value::Kind::kReal;
}

bool IsText(const FieldSpan& field) {
  return field.value && field.value->is_string() && field.value->style() == Value::Style::kText &&
         !field.content.empty() && AsText(field.content) == field.value->text();
}

bool IsHex(const FieldSpan& field) {
  return field.value && field.value->style() == Value::Style::kHex;
}

void WriteVarint(uint64_t number, Buffer& bytes) {
  ByteWriter out;
  out.WriteVarint(number);
  bytes = ToBuffer(out.bytes());
}

// Gives a fixed-width number other bits, in the byte order that it has.
void Overwrite(uint64_t old_bits, uint64_t new_bits, Buffer& bytes) {
  const auto spelt = [&](uint64_t bits) {
    Buffer little(sizeof bits);
    Store(little.data(), bits);
    little.resize(bytes.size());
    return little;
  };
  const bool is_little_endian = spelt(old_bits) == bytes;
  bytes = spelt(new_bits);
  if (!is_little_endian) std::ranges::reverse(bytes);
}

constexpr size_t kUuidBytes = 16;

constexpr auto kSpellings = std::to_array<WrongSpelling>({
    {"a bool is inverted",
     [](const FieldSpan& field, Buffer& bytes) {
       if (field.value && field.value->kind() == Value::Kind::kBoolean && bytes.size() == 1)
         bytes[0] ^= 1;
     }},
    {"true is written as 255",
     [](const FieldSpan& field, Buffer& bytes) {
       if (field.value && field.value->flag() && bytes.size() == 1) bytes[0] = 0xff;
     },
     true},
    {"a byte loses its top bit",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IntegerIn(field) && bytes.size() == 1) bytes[0] &= 0x7f;
     }},
    {"an integer has the other byte order",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IsFixedInteger(field, bytes)) std::ranges::reverse(bytes);
     }},
    {"an integer loses its top bit",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!IsFixedInteger(field, bytes) || bytes.size() > sizeof(uint64_t)) return;
       const uint64_t top_bit = uint64_t{1} << (8 * bytes.size() - 1);
       Overwrite(*IntegerIn(field), *IntegerIn(field) & ~top_bit, bytes);
     }},
    {"a 64-bit integer passes through a double",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!IsFixedInteger(field, bytes) || bytes.size() != sizeof(uint64_t)) return;
       const uint64_t value = *IntegerIn(field);
       const int lost_bits = std::max(
           0, static_cast<int>(std::bit_width(value)) - std::numeric_limits<double>::digits);
       if (static_cast<int64_t>(value) > 0)
         Overwrite(value, value >> lost_bits << lost_bits, bytes);
     }},
    {"a varint is padded",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!VarintIn(field, bytes)) return;
       bytes.back() |= 0x80;
       bytes.push_back(0);
     },
     true},
    {"a 32-bit varint is extended to 10 bytes",
     [](const FieldSpan& field, Buffer& bytes) {
       const std::optional<uint64_t> wire = VarintIn(field, bytes);
       if (wire && *wire >> 31 == 1) WriteVarint(*wire | ~uint64_t{UINT32_MAX}, bytes);
     },
     true},
    {"a varint is cut to 32 bits",
     [](const FieldSpan& field, Buffer& bytes) {
       if (const std::optional<uint64_t> wire = VarintIn(field, bytes))
         WriteVarint(*wire & UINT32_MAX, bytes);
     }},
    {"a varint is cut to 16 bits",
     [](const FieldSpan& field, Buffer& bytes) {
       if (const std::optional<uint64_t> wire = VarintIn(field, bytes))
         WriteVarint(*wire & UINT16_MAX, bytes);
     }},
    {"a float has the other byte order",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IsReal(field) && bytes.size() > 1) std::ranges::reverse(bytes);
     }},
    {"a float loses its last bit",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!IsReal(field) || bytes.size() != sizeof(float)) return;
       const auto bits = std::bit_cast<uint32_t>(static_cast<float>(field.value->real()));
       Overwrite(bits, bits & ~uint32_t{1}, bytes);
     }},
    {"a double passes through a float",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!IsReal(field) || bytes.size() != sizeof(double)) return;
       constexpr uint64_t kBitsThatAFloatLacks = (uint64_t{1} << 29) - 1;
       const auto bits = std::bit_cast<uint64_t>(field.value->real());
       Overwrite(bits, bits & ~kBitsThatAFloatLacks, bytes);
     }},
    {"a vector's x and z are swapped",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IsVectorOfFloats(field))
         std::swap_ranges(bytes.begin(), bytes.begin() + 4, bytes.begin() + 8);
     }},
    {"text is limited to ASCII",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!IsText(field)) return;
       std::ranges::replace_if(
           std::span(bytes).last(field.content.size()), [](uint8_t byte) { return byte > 0x7f; },
           '?');
     }},
    {"text has a wrong last byte",
     [](const FieldSpan& field, Buffer& bytes) {
       if (field.value && field.value->is_string() && field.value->style() == Value::Style::kText &&
           !field.content.empty())
         bytes.back() = ' ';
     }},
    {"a blob has a wrong last byte",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IsHex(field) && bytes.size() != kUuidBytes && !field.value->text().empty())
         bytes.back() ^= 1;
     }},
    {"a UUID's halves are swapped",
     [](const FieldSpan& field, Buffer& bytes) {
       if (IsHex(field) && bytes.size() == kUuidBytes &&
           field.value->text().size() == 2 * kUuidBytes)
         std::ranges::rotate(bytes, bytes.begin() + kUuidBytes / 2);
     }},
    {"a count or a flag is one too high",
     [](const FieldSpan& field, Buffer& bytes) {
       if (!field.value && !bytes.empty()) ++bytes[0];
     }},
});

// Our own implementation, with the mistake.
class MisspellingTestee : public Testee {
 public:
  MisspellingTestee(std::span<const Case> cases, const WrongSpelling& spelling, Side side)
      : cases_(cases), spelling_(spelling), side_(side) {}

  const Scope& scope() const override { return correct_->scope(); }

  // The runner asks each case once and in order, since this testee never breaks down.
  Answers Ask(std::span<const Value> requests) override {
    Answers answers;
    for (Value request : requests) {
      const Case& test = cases_[next_case_];
      ++next_case_;
      if (side_ == Side::kReader) Misspell(test, request);
      Value reply = correct_->Ask({&request, 1}).replies[0];
      if (side_ == Side::kWriter) Misspell(test, reply);
      answers.replies.push_back(std::move(reply));
    }
    return answers;
  }

  bool has_gone_wrong() const { return has_gone_wrong_; }

 private:
  void Misspell(const Case& test, Value& with_hex) {
    const Buffer original = FromHex(with_hex["hex"].text()).value();
    const Inspection inspection =
        test.codec->Inspect(test.context, original, Codec::Detail::kSpans);
    if (inspection.outcome != Outcome::kOk) return;
    Buffer message = original;
    // From the back, so that a field which changes its size does not move the others.
    for (auto next = inspection.spans.rbegin(); next != inspection.spans.rend(); ++next) {
      const FieldSpan& field = *next;
      if (field.offset == 0) continue;  // The id.
      Buffer bytes = ToBuffer(ByteView(original).subspan(field.offset, field.size));
      spelling_.misspell(field, bytes);
      const auto start = message.begin() + static_cast<ptrdiff_t>(field.offset);
      const auto place = message.erase(start, start + static_cast<ptrdiff_t>(field.size));
      message.insert(place, bytes.begin(), bytes.end());
    }
    if (message != original) has_gone_wrong_ = true;
    with_hex.Set("hex", Value::Hex(message));
  }

  std::span<const Case> cases_;
  const WrongSpelling& spelling_;
  Side side_;
  size_t next_case_ = 0;
  bool has_gone_wrong_ = false;
  std::unique_ptr<Testee> correct_ =
      InProcessTestee(BuiltInProtocols(), BuiltInImplementation(BuiltInProtocols())).value();
};

}  // namespace

std::span<const WrongSpelling> WrongSpellings() { return kSpellings; }

Fate Certify(const Protocol& protocol, const WrongSpelling& spelling, Side side, uint64_t seed) {
  const Scope scope{
      "misspelling",
      {{.protocol = std::string(protocol.name()),
        .versions = {protocol.codec.traits().reference_version},
        .operations = {side == Side::kWriter ? Operation::kEncode : Operation::kDecode}}}};
  const std::vector<Case> cases = BuildSuite(BuiltInProtocols(), scope, seed).value();
  MisspellingTestee testee(cases, spelling, side);
  const Certificate certificate(BuiltInProtocols(), {.scope = scope}, cases,
                                RunCases(cases, testee, [](size_t /*done*/) {}));
  if (!testee.has_gone_wrong()) return Fate::kNoSuchField;
  return certificate.certified() ? Fate::kCertified : Fate::kRefused;
}

}  // namespace wiretape::mutate
