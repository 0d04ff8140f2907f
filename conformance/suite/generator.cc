#include "conformance/suite/generator.h"

#include <array>
#include <string>

#include "core/wire/layout_of.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

// For a message, and for each of its fields. Values are drawn blindly, and kept if they fit.
constexpr int kAttempts = 300;

// These keep messages small.
constexpr int kDeepestLists = 3;
constexpr int kDeepestRecursion = 64;
constexpr size_t kLongestList = 7;
constexpr size_t kLongestFreeList = 3;  // Where no other field gives the length.
constexpr size_t kLongestRandomString = 11;

// More than any leaf of a fixed size reads.
constexpr size_t kNoiseBytes = 32;

// Walks a layout, and fills its struct with drawn values. It serves for one attempt.
class Generator final : public Visitor {
 public:
  Generator(Context context, Arena& arena, const GeneratorHints& hints, Variation variation,
            Random& random)
      : Visitor(context, arena), hints_(hints), variation_(variation), random_(random) {}

  // False if the values break a condition of the layout, so that the attempt must be thrown away.
  bool valid = true;

  // Leaving a section as it is makes it filler.
  void Section(size_t /*least*/, FunctionRef<bool()> describe) override {
    if (random_.OneIn(2)) describe();
  }
  void Require(bool holds, std::string_view /*cause*/) override { valid = valid && holds; }
  void TreatRestAsOpaque(std::string_view /*cause*/) override { valid = false; }

  bool Trust() override {
    if (variation_ == Variation::kEveryBranch) return true;
    valid = false;
    return false;
  }

  void Recurse(Action describe) override {
    valid = valid && recursion_ < kDeepestRecursion;
    if (recursion_ == kDeepestRecursion) return;
    ++recursion_;
    describe();
    --recursion_;
  }

 private:
  bool varies_all() const { return variation_ != Variation::kQuantitiesOnly; }

  void VisitLeaf(std::string_view name, const AnyLeaf& leaf) override {
    follows_framing_ = false;
    if (Has(hints_.catch_alls, name)) return;
    const std::span<const Value> known = known_values();
    if (variation_ == Variation::kEveryBranch && !known.empty()) {
      LoadFitting(leaf, [&] { return random_.Pick(known); });
      return;
    }
    // A leaf does not say what type it has, but its present value shows that.
    const Value now = leaf.Show();
    const bool real = now.kind() == Value::Kind::kReal ||
                      (now.size() > 0 && now.items()[0].kind() == Value::Kind::kReal);
    if (leaf.mark() == Mark::kMessage) {
      LoadFitting(leaf, [&] { return Value(hints_.nested_message); });
    } else if (!name.empty() && name == hints_.parsed_blob && varies_all()) {
      LoadFitting(leaf, [&] { return Value(hints_.parsed_blob_value); });
    } else if (!varies_all()) {
      if (IsEntityMark(leaf.mark())) {
        LoadFitting(leaf, [&] { return PositiveId(); });
      } else if (real) {
        LoadFitting(leaf, [&] { return OfSameKind(now); });
      } else if (now.is_number() && Has(hints_.quantities, name)) {
        LoadFitting(leaf, [&] { return OfAnyWidth(); });
      }
    } else if (now.is_object() || (now.style() == Value::Style::kHex && HasFixedSize(leaf))) {
      ReadNoise(leaf);
    } else {
      // An enum shows as a string but takes only its own names or a number, so every other attempt
      // at a string is a number.
      int attempts = 0;
      LoadFitting(leaf, [&] {
        ++attempts;
        return now.is_string() && attempts % 2 == 0 ? Integer() : OfSameKind(now);
      });
    }
  }

  // A leaf refuses what is out of its range.
  void LoadFitting(const AnyLeaf& leaf, FunctionRef<Value()> draw) {
    for (int i = 0; i < kAttempts; ++i) {
      if (leaf.Load(draw(), arena_)) return;
    }
  }

  // Of 8 to 62 bits, so that short and long varints both occur.
  Value PositiveId() {
    const uint64_t bits = random_.Next();
    return Value::Wide(1 + (bits >> random_.Between(2, 56)));
  }

  // Of a leaf that shows as hex. One with a length in front reads zeros as an empty blob.
  static bool HasFixedSize(const AnyLeaf& leaf) {
    static constexpr std::array<uint8_t, kNoiseBytes> kZeros{};
    ByteReader in(kZeros);
    leaf.Read(in);
    return !leaf.Show().text().empty();
  }

  // For a leaf whose values are too particular to draw: it reads random bytes instead. Half of them
  // start with one of the top four 16-bit numbers, which such codings reserve for special forms.
  void ReadNoise(const AnyLeaf& leaf) {
    Buffer noise = random_.Bytes(kNoiseBytes);
    if (random_.OneIn(2)) Store(noise.data(), static_cast<uint16_t>(0xffff - random_.Below(4)));
    ByteReader in(arena_.Copy(noise));
    leaf.Read(in);
    valid = valid && in.outcome() == Outcome::kOk;
  }

  Value OfSameKind(const Value& now) {
    switch (now.kind()) {
      case Value::Kind::kBoolean:
        return random_.OneIn(2);
      case Value::Kind::kInteger:
        return Integer();
      case Value::Kind::kReal:
        return Real();
      case Value::Kind::kArray: {
        Value items = Value::Array();
        for (const Value& item : now.items()) items.Push(OfSameKind(item));
        return items;
      }
      default:
        if (now.style() == Value::Style::kNumber) return Integer();
        return now.style() == Value::Style::kHex ? Value::Hex(random_.Bytes(Length())) : Text();
    }
  }

  Value Integer() {
    if (variation_ == Variation::kBoundary) return BoundaryInteger();
    if (!random_.OneIn(3)) return OfAnyWidth();
    // Small numbers are what enums and switches take.
    constexpr uint64_t kTinyBound = 3;
    constexpr uint64_t kSmallBound = 44;
    const uint64_t bound = random_.OneIn(2) ? kTinyBound : kSmallBound;
    return random_.Below(bound);
  }

  // For some width: the least signed number, the greatest that fits, or the first that does not.
  Value BoundaryInteger() {
    // Those of fixed integers with and without a sign, of varints, and of a double's mantissa.
    static constexpr std::array kWidths = {0, 7, 7, 8, 14, 15, 16, 31, 32, 53, 63, 64};
    const int width = random_.Pick(kWidths);
    const uint64_t choice = random_.Below(3);
    if (width == 64) return Value::Wide(UINT64_MAX);
    const uint64_t top = (uint64_t{1} << width) - 1;
    if (choice == 0) return Value::Wide(~static_cast<int64_t>(top));
    return Value::Wide(choice == 1 ? top + 1 : top);
  }

  // Signed, of 5 to 64 bits.
  Value OfAnyWidth() {
    const uint64_t bits = random_.Next();
    return Value::Wide(static_cast<int64_t>(bits) >> random_.Below(60));
  }

  Value Real() {
    // The edges are the greatest and least half and float. Other values are exact in a float.
    static constexpr std::array kEdges = {0.0,     1.0,      -1.0,           65504.0,
                                          0x1p-24, 0x1p-149, 0x1.fffffep127, -0x1.fffffep127};
    return variation_ == Variation::kBoundary
               ? random_.Pick(kEdges)
               : static_cast<double>(random_.Between(-30'000, 30'000)) / 64;
  }

  size_t Length() {
    static constexpr std::array<size_t, 5> kEdges = {0, 1, 127, 128, 256};
    return variation_ == Variation::kBoundary ? random_.Pick(kEdges)
                                              : random_.Below(kLongestRandomString + 1);
  }

  Value Text() {
    static constexpr std::array<std::string_view, 8> kPieces = {"a", "Z", "7",  ":",
                                                                " ", "é", "名", "🚀"};
    std::string text;
    for (size_t i = Length(); i > 0; --i)
      text += variation_ == Variation::kBoundary ? "x" : random_.Pick(kPieces);
    return text;
  }

  void VisitFraming(std::string_view /*name*/, FunctionRef<void(ByteReader&)> /*read*/) override {
    follows_framing_ = true;
  }

  // A list or an optional is free to vary only if its framing came just before.
  void VisitItems(std::string_view /*name*/, const AnyList& list, Extent extent) override {
    const bool length_is_free = follows_framing_ || extent.end;
    follows_framing_ = false;
    size_t count = list.size;
    if (varies_all()) count = length_is_free ? FreeListLength() : extent.count;
    valid = valid && (count <= kLongestList || !varies_all());
    const auto has_item = [&](size_t index) {
      return extent.continues ? index < kLongestList && (*extent.continues)() : index < count;
    };
    ++list_depth_;
    for (size_t i = 0; valid && has_item(i); ++i) {
      if (i >= list.size) list.append(arena_);
      list.visit_item(i);
    }
    --list_depth_;
  }

  size_t FreeListLength() {
    return list_depth_ < kDeepestLists ? random_.Below(kLongestFreeList + 1) : 0;
  }

  bool VisitMaybe(std::string_view name, bool present) override {
    const bool is_free = follows_framing_ && varies_all() && !Has(hints_.catch_alls, name);
    follows_framing_ = false;
    return is_free ? !random_.OneIn(3) : present;
  }

  // The length in front is no flag or count.
  void VisitWithin(size_t /*size*/, Action describe) override {
    follows_framing_ = false;
    describe();
  }

  const GeneratorHints& hints_;
  Variation variation_;
  Random& random_;
  bool follows_framing_ = false;  // The last thing visited was a count or a flag of presence.
  int list_depth_ = 0;
  int recursion_ = 0;
};

}  // namespace

std::optional<Buffer> Generate(const Codec& codec, Context context, const MessageType& type,
                               const GeneratorHints& hints, Variation variation, Random& random,
                               ByteView model) {
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Arena arena;
    void* body = type.layout->New(arena);
    if (!model.empty()) body = const_cast<void*>(codec.Decode(context, model, arena).body);
    Generator generator(context, arena, hints, variation, random);
    type.layout->visit(generator, body);
    if (!generator.valid) continue;
    ByteWriter out;
    codec.Encode(context, {.header = type.id, .type = &type, .body = body}, out);
    const Message again = codec.Decode(context, out.bytes(), arena);
    if (!out.failed() && again.decoded() && again.outcome == Outcome::kOk)
      return ToBuffer(out.bytes());
  }
  return std::nullopt;
}

}  // namespace wiretape
