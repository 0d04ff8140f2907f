#include "conformance/diff/splitter.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "conformance/diff/flattener.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/protocol/record_decoder.h"

namespace wiretape::diff {
namespace {

class MessageSplitter : public Splitter {
 public:
  MessageSplitter(const ProtocolList& protocols, FieldTree& tree, bool has_tolerance)
      : decoder_(protocols),
        game_values_(protocols),
        tree_(tree),
        flat_{FieldList(has_tolerance)} {}

  void Split(const Record& record, FunctionRef<void(const StatementFields&)> visit) override {
    // What precedes a login only says where the client dialled, or asks for the server's status.
    if (record.phase == Phase::kHandshaking || record.phase == Phase::kStatus) return;
    game_values_.Note(record);
    const std::span<const Message> units = decoder_.Decode(record).units();
    for (uint32_t part = 0; part < units.size(); ++part) {
      const Message& unit = units[part];
      FieldNode& node = NodeOf(record, unit);
      if (node.is_ignored) continue;
      if (unit.decoded() && decoder_.CodecOf(record)->IsKeepAliveByContent(unit)) continue;
      Flatten(record, unit, node, /*shows=*/false, std::nullopt);
      if (flat_.has_secret) ++messages_with_secrets_;
      if (!IsLeftWithNothingToSay()) VisitStatements(record, unit, node, part, visit);
    }
  }

  const FieldList& Show(const Record& record, PlaceInRecord place) override {
    const Message& unit = decoder_.Decode(record).units()[place.part];
    Flatten(record, unit, NodeOf(record, unit), /*shows=*/true, place.item);
    return flat_.list;
  }

  uint64_t messages_with_secrets() const override { return messages_with_secrets_; }

 private:
  FieldNode& NodeOf(const Record& record, const Message& unit) {
    if (unit.type == nullptr) return tree_.Message(decoder_.CodecOf(record), kNameOfUnknown);
    FieldNode*& node = nodes_[unit.type];
    if (node == nullptr) node = &tree_.Message(decoder_.CodecOf(record), unit.name());
    return *node;
  }

  void Flatten(const Record& record, const Message& unit, FieldNode& node, bool shows,
               std::optional<uint32_t> only_item) {
    flat_.list.Clear(shows);
    flat_.items.clear();
    flat_.has_secret = false;
    flat_.is_emptied = false;
    if (!unit.decoded()) {
      flat_.has_secret = unit.type != nullptr && unit.type->holds_secrets;
      if (!flat_.has_secret) AddBytes(node, "bytes", unit.bytes);
      if (unit.type == nullptr) AddId(node, unit.header);
      return;
    }
    arena_.Reset();
    Flattener flattener(record.context(), arena_, tree_, node, flat_, only_item);
    const std::optional<LaidOutBlob> blob = game_values_.BlobIn(record, unit);
    if (blob) flattener.LayOut(*blob);
    // A job that does not fill the struct leaves it as it is.
    unit.type->layout->visit(flattener, const_cast<void*>(unit.body));
    if (!unit.tail.empty()) AddBytes(node, "tail", unit.tail);
    if (unit.header != unit.type->id) AddId(node, unit.header);
  }

  // They may hold a credential, so only their size and a hash are shown.
  void AddBytes(FieldNode& message, std::string_view name, ByteView bytes) {
    FieldNode& node = tree_.Child(message, name);
    if (node.is_ignored) return;
    flat_.list.path = name;
    flat_.list.AddBytes({node, node.name_hash}, bytes, /*is_uuid=*/false, [&] {
      return Value(fmt::format("{} with hash {:016x}", Count(bytes.size(), "byte"), Hash(bytes)));
    });
  }

  // Messages with different ids are unrelated, even if neither has a name.
  void AddId(FieldNode& message, uint32_t header) {
    FieldNode& node = tree_.Child(message, "header");
    if (node.is_ignored) return;
    flat_.list.path = "header";
    flat_.list.AddNumbers({node, node.name_hash}, NumbersOf(header), [&] { return Value(header); });
    flat_.list.fields.back().meaning = Meaning::kPlace;
  }

  // As is a metadata packet that held only keys which the user ignores.
  bool IsLeftWithNothingToSay() const {
    return flat_.is_emptied && std::ranges::all_of(flat_.list.fields, &Field::is_subject);
  }

  void VisitStatements(const Record& record, const Message& unit, const FieldNode& node,
                       uint32_t part, FunctionRef<void(const StatementFields&)> visit) {
    const std::span<const Field> fields = flat_.list.fields;
    StatementFields statement{
        .message = node,
        .mark = unit.decoded() ? decoder_.CodecOf(record)->MessageMarkOf(unit) : MessageMark::kNone,
        .outcome = unit.decoded() ? Outcome::kOk : unit.outcome,
        .place = {part},
        .own = fields};
    if (flat_.items.empty()) {
      visit(statement);
      return;
    }
    shared_.assign(fields.begin(),
                   fields.begin() + static_cast<ptrdiff_t>(flat_.items.front().begin));
    shared_.insert(shared_.end(), fields.begin() + static_cast<ptrdiff_t>(flat_.items.back().end),
                   fields.end());
    statement.shared = shared_;
    for (const FlatMessage::Item& item : flat_.items) {
      statement.place.item = item.index;
      statement.own = fields.subspan(item.begin, item.end - item.begin);
      visit(statement);
    }
  }

  RecordDecoder decoder_;
  GameValues game_values_;
  FieldTree& tree_;
  std::unordered_map<const MessageType*, FieldNode*> nodes_;
  Arena arena_;
  FlatMessage flat_;
  std::vector<Field> shared_;
  uint64_t messages_with_secrets_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> MakeMessageSplitter(const ProtocolList& protocols, FieldTree& tree,
                                              bool has_tolerance) {
  return std::make_unique<MessageSplitter>(protocols, tree, has_tolerance);
}

}  // namespace wiretape::diff
