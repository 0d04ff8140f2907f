#include "core/schema/summary.h"

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/schema/native.h"

namespace wiretape::schema {
namespace {

// Writes out everything that decides a node's behaviour. A node that comes up again is written as
// the order in which it first did.
class Summarizer {
 public:
  Summary Finish() const { return {Hash(out_.bytes()), holds_secrets_}; }

  void Add(const Node* node) {
    if (node == nullptr) return AddNumbers(0);
    const auto [entry, is_new] = order_.try_emplace(node, order_.size() + 1);
    AddNumbers(entry->second);
    if (!is_new) return;

    holds_secrets_ = holds_secrets_ || node->mark == Mark::kSecret;
    AddNumbers(node->kind, node->mark, node->is_spread, node->is_flags, node->shows_names);
    AddNumbers(node->hint, node->says, node->bit_order, node->breadth);
    for (const double real : {node->scale.lowest, node->scale.span, node->scale.steps})
      out_.Write(real);
    Add(node->format);
    Add(node->native != nullptr ? node->native->name : "");
    Add(AsText(node->sentinel));
    Add(node->cause);
    Add(node->length);
    Add(node->inner);
    AddAll(node->members);
    if (node->names != nullptr) AddAll(node->names->entries);
    if (node->kind == Node::Kind::kMatch) Add(node->match);
  }

 private:
  void AddNumbers(auto... numbers) { (out_.WriteVarint(static_cast<uint64_t>(numbers)), ...); }

  void AddAll(const auto& items) {
    AddNumbers(items.size());
    for (const auto& item : items) Add(item);
  }

  void Add(std::string_view text) {
    AddNumbers(text.size());
    out_.Append(AsBytes(text));
  }

  void Add(IntegerFormat format) { AddNumbers(format.encoding, format.bits, format.is_signed); }

  void Add(const Names::Entry& entry) {
    AddNumbers(entry.number);
    Add(entry.name);
  }

  void Add(const Reference& reference) {
    AddNumbers(reference.records_up, reference.is_optional, reference.flag + 1,
               reference.steps.size());
    for (const uint32_t step : reference.steps) AddNumbers(step);
  }

  void Add(const Length& length) {
    AddNumbers(length.bound, length.factor, length.number);
    Add(length.prefix);
    Add(length.field);
  }

  void Add(const Test& test) {
    AddNumbers(test.relation, test.number);
    Add(test.subject);
    Add(test.text.value_or(""));
  }

  void Add(const Member& member) {
    AddNumbers(member.first_bit, member.bit_count, member.section, member.is_message_id);
    if (member.initial) {
      AddNumbers(member.initial->number);
      Add(member.initial->bytes());
    }
    Add(member.name);
    AddAll(member.condition);
    Add(member.node);
  }

  void Add(const Case& one) {
    AddNumbers(one.first, one.last);
    Add(one.text);
    Add(one.node);
  }

  void Add(const Match& match) {
    Add(match.subject);
    AddAll(match.cases);
    Add(match.otherwise);
    Add(match.if_absent);
  }

  ByteWriter out_;
  std::unordered_map<const Node*, size_t> order_;
  bool holds_secrets_ = false;
};

}  // namespace

Summary Summarize(const Node& root) {
  Summarizer summarizer;
  summarizer.Add(&root);
  return summarizer.Finish();
}

void ForEachNode(const Node& root, FunctionRef<bool(const Node&)> visit) {
  std::unordered_set<const Node*> seen;
  std::vector<const Node*> waiting;
  const auto add = [&](const Node* node) {
    if (node != nullptr && seen.insert(node).second) waiting.push_back(node);
  };
  add(&root);
  while (!waiting.empty()) {
    const Node& node = *waiting.back();
    waiting.pop_back();
    if (!visit(node)) continue;
    add(node.inner);
    for (const Member& member : node.members) add(member.node);
    for (const Case& one : node.match.cases) add(one.node);
    add(node.match.otherwise);
    add(node.match.if_absent);
  }
}

}  // namespace wiretape::schema
