#include "core/testing/vectors.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "core/base/arena.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/base/result.h"
#include "core/codec/decoded_fields.h"
#include "core/io/line_reader.h"

namespace wiretape {

Value Json(std::string_view text) { return ParseJson(text).value(); }

std::vector<Value> ReadJsonLines(const std::string& path) {
  std::vector<Value> lines;
  if (Result<Input> input = Input::Open(path)) {
    LineReader reader(std::move(*input));
    while (const auto line = reader.Next().value()) lines.push_back(Json(*line));
  }
  EXPECT_FALSE(lines.empty()) << path;
  return lines;
}

std::optional<std::string> ExternalVector(std::string_view path) {
  const char* folder = std::getenv("WIRETAPE_EXTERNAL_VECTORS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return fmt::format("{}/{}", folder, path);
}

Buffer HexOf(const Value& vector) { return FromHex(vector["hex"].text()).value(); }

std::string Differs(const Value& expected, const Value& actual, Members members) {
  const std::optional<Difference> difference = FirstDifference(expected, actual, members);
  return difference ? difference->ToString() : "";
}

std::string Reencoded(const Codec& codec, Context context, ByteView bytes) {
  Arena arena;
  const Message message = codec.Decode(context, bytes, arena);
  if (!message.decoded()) return "not decoded";
  ByteWriter out;
  codec.Encode(context, message, out);
  return out.failed() ? out.cause() : ToHex(out.bytes());
}

Outcome CheckRoundTrip(const Codec& codec, Context context, ByteView bytes) {
  SCOPED_TRACE(ToHex(bytes));
  Arena arena;
  const Inspection inspection = codec.Inspect(context, bytes, Codec::Detail::kSpans);
  const Message message = codec.Decode(context, bytes, arena);
  EXPECT_EQ(message.outcome, inspection.outcome);
  if (inspection.outcome != Outcome::kOk) {
    EXPECT_NE(inspection.problem.cause, "");
    return inspection.outcome;
  }
  EXPECT_EQ(Reencoded(codec, context, bytes), ToHex(bytes));
  JsonWriter fields;
  WriteFields(context, message, fields);
  EXPECT_EQ(fields.text(), ToJson(inspection.fields));

  const Value content = Value::Object({{"message", inspection.type->name},
                                       {"header", inspection.header},
                                       {"fields", inspection.fields},
                                       {"tail", Value::Hex(inspection.tail)}});
  const Result<Buffer> from_json = codec.EncodeFields(context, Json(ToJson(content)));
  EXPECT_EQ(from_json ? ToHex(*from_json) : from_json.error().message, ToHex(bytes));

  size_t covered = 0;
  for (const FieldSpan& span : inspection.spans) {
    EXPECT_EQ(span.offset, std::exchange(covered, span.offset + span.size)) << span.path.ToString();
  }
  EXPECT_EQ(covered, bytes.size());
  return Outcome::kOk;
}

void CheckMutations(const Codec& codec, Context context, ByteView bytes) {
  constexpr int kMutations = 40;
  Random random(Hash(bytes));
  for (int i = 0; i < kMutations && !testing::Test::HasFailure(); ++i) {
    Buffer mutated = ToBuffer(bytes);
    if (random.OneIn(5)) {
      mutated.resize(random.Below(bytes.size()));
    } else if (random.OneIn(4)) {
      Append(mutated, random.Bytes(random.Between(1, 12)));
    } else {
      const uint8_t byte = random.OneIn(2) ? random.Next() : random.Between(-1, 2);
      random.Pick(mutated) = byte;
    }
    CheckRoundTrip(codec, context, mutated);
  }
}

}  // namespace wiretape
