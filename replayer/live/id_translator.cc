#include "replayer/live/id_translator.h"

#include <algorithm>
#include <tuple>

#include "core/base/hash.h"
#include "core/value/json.h"
#include "core/wire/visitor.h"

namespace wiretape {
namespace {

class IdRewriter final : public Visitor {
 public:
  using Translation = FunctionRef<std::optional<EntityId>(EntityId)>;

  IdRewriter(Context context, Arena& arena, Translation translate)
      : Visitor(context, arena), translate_(translate) {}

 private:
  void VisitLeaf(std::string_view /*name*/, const AnyLeaf& leaf) override {
    if (!IsEntityMark(leaf.mark())) return;
    // An id that does not fit the field leaves it as it was.
    if (const std::optional<EntityId> id = translate_(leaf.numbers().integer))
      std::ignore = leaf.Load(Value::Wide(static_cast<int64_t>(*id)), arena_);
  }

  void VisitItems(std::string_view /*name*/, const AnyList& list, Extent /*extent*/) override {
    for (size_t i = 0; i < list.size; ++i) list.visit_item(i);
  }

  Translation translate_;
};

}  // namespace

void IdTranslator::Note(Source source, Context context, const Message& message) {
  const MessageMark mark = message.decoded() ? codec_.MessageMarkOf(message) : MessageMark::kNone;
  const std::optional<EntityId> id = message.subject();
  if (!id || (mark != MessageMark::kSpawn && mark != MessageMark::kJoin)) return;

  uint64_t role = Hash(AsBytes(message.name()));
  if (mark == MessageMark::kSpawn) {
    const Value fields = codec_.Inspect(context, message.bytes).fields;
    for (const std::string_view title : codec_.traits().title_fields)
      role = Hash(AsBytes(ToJson(fields[title])), role);
    uint64_t& count = counts_[source][role];
    ++count;
    role = Hash(AsBytes(std::to_string(count)), role);
  }
  if (source == kRecorded) {
    roles_of_recorded_[*id] = role;
  } else {
    live_in_roles_[role] = *id;
  }
}

std::optional<EntityId> IdTranslator::LiveIdOf(EntityId recorded) {
  const uint64_t* role = roles_of_recorded_.Find(recorded);
  const EntityId* live = role != nullptr ? live_in_roles_.Find(*role) : nullptr;
  return live != nullptr ? std::optional(*live) : std::nullopt;
}

bool IdTranslator::LacksEntity(const Message& message) {
  return std::ranges::any_of(message.entities, [&](EntityId id) {
    return roles_of_recorded_.Peek(id) != nullptr && !LiveIdOf(id);
  });
}

void IdTranslator::GiveUpOn(const Message& message) {
  for (const EntityId id : message.entities) {
    if (!LiveIdOf(id)) roles_of_recorded_.Erase(id);
  }
}

Buffer IdTranslator::Translate(Context context, const Message& message) {
  if (!message.decoded() || message.entities.empty()) return ToBuffer(message.bytes);
  Arena arena;
  const Message copy = codec_.Decode(context, message.bytes, arena);
  const auto translate = [&](EntityId id) { return LiveIdOf(id); };
  IdRewriter rewriter(context, arena, translate);
  copy.type->layout->visit(rewriter, const_cast<void*>(copy.body));
  ByteWriter out;
  codec_.Encode(context, copy, out);
  return ToBuffer(out.bytes());
}

}  // namespace wiretape
