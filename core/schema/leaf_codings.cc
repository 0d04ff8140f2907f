#include "core/schema/leaf_codings.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/record/record.h"

namespace wiretape::schema {
namespace {

constexpr int kBitsOfADouble = 53;

using Uint128 = unsigned __int128;

constexpr size_t kLongestVarint128 = 19;

// More would bury the point of an error message.
constexpr size_t kMostNamesListed = 50;

Uint128 ValueOfVarint(std::string_view bytes) {
  Uint128 value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= Uint128(bytes[i] & 0x7f) << (7 * i);
  return value;
}

std::optional<Uint128> ParseDecimal(std::string_view digits) {
  Uint128 value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9' || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, digit - '0', &value)) {
      return std::nullopt;
    }
  }
  return digits.empty() ? std::nullopt : std::optional(value);
}

std::string ListOfNames(const Names& names) {
  std::vector<std::string_view> listed;
  for (const Names::Entry& entry : names.entries) {
    if (listed.size() == kMostNamesListed) return Join(listed) + ", ...";
    listed.push_back(entry.name);
  }
  return Join(listed);
}

}  // namespace

Value IntegerCoding::Show(int64_t number) const {
  const std::string_view name = names != nullptr ? names->NameOf(number) : "";
  if (!name.empty()) return name;
  if (format.bits <= kBitsOfADouble) return number;
  return format.is_signed ? Value::Wide(number) : Value::Wide(static_cast<uint64_t>(number));
}

void IntegerCoding::Spell(int64_t number, JsonWriter& json) const {
  if (names == nullptr && format.bits <= kBitsOfADouble) {
    json.Integer(number);
  } else {
    json.Write(Show(number));
  }
}

Status IntegerCoding::Load(const Value& value, int64_t& number, Arena& /*arena*/) const {
  spelling = {};
  const std::optional<int64_t> named =
      names != nullptr ? names->NumberOf(value.text()) : std::nullopt;
  if (named) {
    number = *named;
    return {};
  }
  const Result<uint64_t> bits = IntegerFromValue(value, format.least(), format.most());
  if (!bits && names != nullptr) return Expected("one of: " + ListOfNames(*names), value);
  if (!bits) return Forward(bits);
  number = static_cast<int64_t>(*bits);
  return {};
}

int64_t Varint128Coding::LowBits(Type bytes) { return static_cast<int64_t>(ValueOfVarint(bytes)); }

std::string_view Varint128Coding::Read(ByteReader& in) const {
  const ByteView before = in.rest();
  for (size_t size = 1; size <= kLongestVarint128; ++size) {
    const auto byte = in.Read<uint8_t>();
    if (in.failed()) return {};
    if (byte >= 0x80) continue;
    if (byte == 0 && size > 1) in.NoteNonCanonical("a varint is padded");
    if (size == kLongestVarint128 && byte > 3)
      in.NoteNonCanonical("a varint has bits beyond its type");
    return AsText(before.first(size));
  }
  in.Reject("a varint is longer than 19 bytes");
  return {};
}

void Varint128Coding::Write(ByteWriter& out, Type bytes) const {
  if (bytes.empty()) {
    out.Write<uint8_t>(0);
    return;
  }
  out.Append(AsBytes(bytes));
}

Value Varint128Coding::Show(Type bytes) const {
  return {fmt::format("{}", ValueOfVarint(bytes)), Value::Style::kNumber};
}

Status Varint128Coding::Load(const Value& value, Type& bytes, Arena& arena) const {
  const bool is_integer = value.kind() == Value::Kind::kInteger;
  const std::optional<Uint128> number =
      ParseDecimal(is_integer ? std::to_string(value.integer()) : value.text());
  if (!number) return Expected("a whole number of at most 128 bits, without a sign", value);
  Buffer encoded;
  Uint128 rest = *number;
  while (rest >= 0x80) {
    encoded.push_back(static_cast<uint8_t>(rest | 0x80));
    rest >>= 7;
  }
  encoded.push_back(static_cast<uint8_t>(rest));
  bytes = AsText(arena.Copy(encoded));
  return {};
}

size_t PrefixCoding::SizeFor(int64_t number, ByteReader& in) const {
  int64_t size = 0;
  const bool overflows = __builtin_mul_overflow(number, length.factor, &size) ||
                         __builtin_add_overflow(size, length.number, &size);
  if (!overflows && number >= 0 && size >= 0) return size;
  in.Reject(fmt::format("a length field of {} gives no length", number));
  return 0;
}

size_t PrefixCoding::NumberFor(size_t size, ByteWriter& out) const {
  const int64_t product = static_cast<int64_t>(size) - length.number;
  if (product >= 0 && product % length.factor == 0) return product / length.factor;
  out.Reject(fmt::format("its length field cannot say {}", size));
  return 0;
}

ByteView ReadWithoutPrefix(ByteReader& in, const Length& length, int64_t stated) {
  in.Align();
  if (length.bound == Bound::kRest) return in.TakeRest();
  if (length.bound == Bound::kPadded) {
    const ByteView padded = in.Take(length.number);
    return padded.first(AsText(padded).find_last_not_of('\0') + 1);
  }
  if (length.bound == Bound::kUntil) {
    const size_t size = AsText(in.rest()).find(static_cast<char>(length.number));
    if (size != std::string_view::npos) return in.Take(size + 1).first(size);
    in.RunOutBefore(fmt::format("the text lacks the 0x{:02x} that ends it", length.number));
    return {};
  }
  if (stated < 0) in.Reject("a length is negative");
  return in.Take(stated);
}

void WriteWithoutPrefix(ByteWriter& out, std::string_view bytes, const Length& length,
                        int64_t stated) {
  out.Align();
  out.Append(AsBytes(bytes));
  const int64_t size = std::ssize(bytes);
  if (length.bound == Bound::kUntil) {
    if (bytes.contains(static_cast<char>(length.number)))
      out.Reject("a text holds the byte that ends it");
    out.Write(static_cast<uint8_t>(length.number));
  } else if (length.bound == Bound::kPadded && size > length.number) {
    out.Reject(fmt::format("expected at most {} bytes, got {}", length.number, size));
  } else if (length.bound == Bound::kPadded || (length.bound == Bound::kFixed && size == 0)) {
    // A value of fixed length that was left out is all zeros too.
    const int64_t zeros = (length.bound == Bound::kPadded ? length.number : stated) - size;
    if (out.size() > kMaxRecordBytes) out.Reject("the message is over the limit of 16 MiB");
    if (!out.failed()) std::fill_n(out.Extend(zeros), zeros, 0);
  } else if (length.bound != Bound::kRest && size != stated) {
    out.Reject(fmt::format("expected {} bytes, got {}", stated, size));
  }
}

Status LoadHex(const Value& value, std::string_view& bytes, Arena& arena) {
  std::string hex = value.text();
  std::erase(hex, '-');  // As in a UUID.
  ByteView loaded;
  Status status = FromValue(value.is_string() ? Value(hex) : value, loaded, arena);
  bytes = AsText(loaded);
  return status;
}

}  // namespace wiretape::schema
