// Cases about values that random drawing all but never gives: those on either side of a limit, and
// floats whose bits are easily lost.

#include <cstdint>
#include <string>
#include <string_view>

#include "conformance/nebula/suite/suite_part.h"
#include "core/nebula/codec.h"
#include "core/nebula/protocol.h"
#include "core/wire/byte_writer.h"

namespace wiretape::nebula {
namespace {

// `changes` are the members of an object, for JsonLiteral.
Value With(Value fields, std::string_view changes) {
  const Value changed = JsonLiteral(fmt::format("{{{}}}", changes));
  for (const std::string& key : changed.keys()) fields.Set(key, changed[key]);
  return fields;
}

Buffer Encoded(const CaseBuilder& builder, std::string_view message, const Value& fields) {
  const Value content = Value::Object({{"message", message}, {"fields", fields}});
  return GetCodec().EncodeFields({builder.version()}, content).value();
}

void Add(CaseBuilder& builder, std::string_view name, ByteView bytes) {
  builder.AddBytes("generated", name, /*from_client=*/false, bytes, kRequired);
}

// Text of that many UTF-16 code units, which is neither its count of bytes nor of characters.
std::string TextOfLength(size_t code_units) { return "🚀" + std::string(code_units - 2, 'a'); }

// Our codec refuses to write claims that are over a limit, so they are written here.
void AppendClaims(Buffer& bytes, uint8_t count, size_t name_length, size_t value_length) {
  ByteWriter out;
  const auto write_string = [&](std::string_view text) {
    out.Write(static_cast<uint16_t>(text.size() + 1));
    for (const uint8_t byte : AsBytes(text)) out.Write(byte);
  };
  out.Write(count);
  for (uint8_t claim = 0; claim < count; ++claim) {
    std::string name = TextOfLength(name_length);
    name.back() = static_cast<char>('a' + claim);
    write_string(name);
    write_string(TextOfLength(value_length));
  }
  Append(bytes, out.bytes());
}

void AddClaimLimits(CaseBuilder& builder, const Value& spawn) {
  constexpr uint8_t kMostClaims = 16;
  constexpr size_t kLongestName = 64;
  constexpr size_t kLongestValue = 256;
  constexpr size_t kShort = 3;
  const auto add = [&](uint8_t count, size_t name_length, size_t value_length) {
    // With maps, the message ends just where its claims would start.
    Buffer bytes = Encoded(builder, "EntitySpawn", With(spawn, "'maps':'00'"));
    AppendClaims(bytes, count, name_length, value_length);
    Add(builder, fmt::format("claims-{}-name-{}-value-{}", count, name_length, value_length),
        bytes);
  };
  for (const int excess : {0, 1}) {
    add(kMostClaims + excess, kShort, kShort);
    add(1, kLongestName + excess, kShort);
    add(1, kShort, kLongestValue + excess);
  }
}

void AddNegativeLength(CaseBuilder& builder, const Value& spawn) {
  // With an audience, the message ends just where its maps would start.
  Buffer bytes = Encoded(builder, "EntitySpawn", With(spawn, "'audience_generation':1"));
  Append(bytes, FromHex("ffffffff").value());
  Add(builder, "maps-of-length-minus-one", bytes);
}

// The NaNs are all quiet, since Nebula does not keep a signalling one as it is.
void AddFloats(CaseBuilder& builder, const Value& spawn) {
  Add(builder, "nan-with-payload",
      Encoded(builder, "EntitySpawn", With(spawn, "'velocity':['NaN:7fc12345',0,0]")));
  const auto with_radius = [&](std::string_view radius) {
    return Encoded(builder, "EntitySpawn",
                   With(spawn, fmt::format("'relevance_radius':'{}'", radius)));
  };
  Add(builder, "half-of-minus-infinity", with_radius("-Infinity"));
  for (const char* bits : {"7fc02000", "7feb0000", "ffffe000"}) {
    constexpr Grade kUnitysOwn =
        Recommended(OwnResult::kUnknown, "what Unity makes of a 16-bit NaN is unconfirmed");
    builder.AddBytes("generated", fmt::format("half-nan-{}", bits), /*from_client=*/false,
                     with_radius(fmt::format("NaN:{}", bits)), kUnitysOwn);
  }

  const Value complete = GetCodec().Inspect({builder.version()}, with_radius("Infinity")).fields;
  for (const int radius : {65519, 70000, -70000}) {
    builder.AddEncoding(fmt::format("half-of-{}", radius), "EntitySpawn",
                        With(complete, fmt::format("'relevance_radius':{}", radius)));
  }
}

// The section is written if either of its fields says something. A NaN is not above 0.
void AddDormancy(CaseBuilder& builder, const Value& transfer) {
  const Buffer brief =
      Encoded(builder, "AuthorityTransfer", With(transfer, "'sleep_when_unobserved':0.5"));
  Add(builder, "sleeps-within-a-second", brief);
  const Value complete = GetCodec().Inspect({builder.version()}, brief).fields;
  builder.AddEncoding("sleeps-after-nan", "AuthorityTransfer",
                      With(complete, "'sleep_when_unobserved':'NaN:7fc12345'"));
}

}  // namespace

void AddEdgeCases(CaseBuilder& builder, const Value& spawn, const Value& transfer) {
  const int version = builder.version();
  if (builder.IsInScope("EntitySpawn")) {
    AddFloats(builder, spawn);
    if (version >= kWithMaps) AddNegativeLength(builder, spawn);
    if (version >= kWithClaims) AddClaimLimits(builder, spawn);
  }
  if (builder.IsInScope("AuthorityTransfer") && version >= kWithDormancy)
    AddDormancy(builder, transfer);
}

}  // namespace wiretape::nebula
