// The part of TypeCompiler for what only users' schemas have: headers, sections, defaults, streams,
// constants and scaled numbers.

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/schema/rare_codings.h"
#include "core/schema/type_compiler.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;
using Written = TypeSyntax::Kind;

// No field can be called so.
constexpr Word kNameOfPlainId = "message id";

// The fields of a header lie one level inside its record.
constexpr int kDepthOfHeaderFields = 2;

// The slot of a leaf that holds the value. Nothing if it cannot.
std::optional<Slot> SlotWith(const DefaultSyntax& value, const Node& leaf) {
  const Literal& literal = value.literal;
  const bool is_number = literal.kind == Literal::Kind::kNumber;
  std::optional<int64_t> number;
  if (leaf.kind == Kind::kText && literal.kind == Literal::Kind::kText) {
    Slot slot;
    slot.set_bytes(literal.word);
    return slot;
  }
  if (leaf.kind == Kind::kBoolean && (literal.word == "true" || literal.word == "false")) {
    number = literal.word == "true" ? 1 : 0;
  } else if (leaf.kind == Kind::kInteger && is_number) {
    if (value.is_whole && leaf.format.Holds(literal.first)) number = literal.first;
  } else if (leaf.kind == Kind::kInteger && leaf.names != nullptr && !leaf.is_flags) {
    number = leaf.names->NumberOf(literal.word);
  } else if (leaf.kind == Kind::kFloat && is_number) {
    number = RealBitsCoding{leaf.format}.BitsFor(value.real.value());
  } else if (leaf.kind == Kind::kScaled && is_number) {
    Spelling unused;
    number = ScaledCoding{leaf, unused}.IntegerFor(value.real.value());
  }
  return number ? std::optional(Slot{.number = *number}) : std::nullopt;
}

bool IsId(const Member& member) { return (member.node->Unmarked().says & kSaysId) != 0; }

}  // namespace

Node* TypeCompiler::CompileOfUsers(const TypeSyntax& type, const Patches& patches) {
  if (type.kind == Written::kUtf16) {
    return builder_.New({.kind = Kind::kUtf16,
                         .format = *IntegerNamed("u16", type.byte_order),
                         .length = CompileLength(type)});
  }
  if (type.kind == Written::kConstant) return CompileConstant(type);
  if (type.kind == Written::kAlign) {
    if (packing_ == Packing::kBytes) mistake_.Report(type.word, "\"align\" is for a stream");
    return builder_.New({.kind = Kind::kAlign});
  }
  if (type.kind == Written::kStream) {
    const Packing outer = std::exchange(packing_, Packing::kBits);
    Node* inner = Compile(*type.inner, patches);
    packing_ = outer;
    if (outer == Packing::kBits) return inner;
    return builder_.New({.kind = Kind::kStream, .bit_order = type.bit_order, .inner = inner});
  }
  if (type.kind != Written::kMessageLength) return CompileScaled(type);

  const bool is_whole = type.word == "whole_length";
  RefuseInStream(type, type.word);
  const Length length = CompileLength(type);
  if (!is_in_header_ || depth_ != kDepthOfHeaderFields)
    mistake_.Report(type.word, "{} is for a field of the header", type.word);
  if (length.bound != Bound::kPrefix || (is_whole && !length.prefix.has_fixed_width())) {
    mistake_.Report(type.word, "{0} takes an integer type{1}, as in {0}(u16)", type.word,
                    is_whole ? " of fixed width" : "");
  }
  return builder_.New(
      {.kind = is_whole ? Kind::kWholeLength : Kind::kRestLength, .length = length});
}

Node* TypeCompiler::CompileScaled(const TypeSyntax& type) {
  constexpr int kMostBits = 32;  // So that a double tells any two apart.
  const IntegerFormat format = FormatOf(type.integer, type.byte_order);
  const auto [first, second] = type.reals;
  Scale scale{.span = first.numerator, .steps = first.denominator};
  if (type.kind == Written::kQuantized) {
    scale = {first.value(), second.value() - first.value(), static_cast<double>(format.most())};
    if (format.is_signed) mistake_.Report(type.integer, "quantized takes a type without a sign");
    if (scale.span <= 0) mistake_.Report(type.word, "the least value must be below the greatest");
  }
  if (scale.span <= 0) mistake_.Report(type.word, "the factor must be above 0");
  if (format.bits > kMostBits)
    mistake_.Report(type.integer, "{} takes at most {} bits", type.word, kMostBits);
  return builder_.New({.kind = Kind::kScaled, .format = format, .scale = scale});
}

Node* TypeCompiler::CompileConstant(const TypeSyntax& type) {
  if (!type.sentinel.empty())
    return builder_.New({.kind = Kind::kConstant, .sentinel = type.sentinel});
  const IntegerFormat format = FormatOf(type.integer, type.byte_order);
  if (!format.Holds(type.length.number))
    mistake_.Report(type.integer, "{} cannot hold {}", type.integer, type.length.number);
  return builder_.New(
      {.kind = Kind::kConstant, .format = format, .length = {.number = type.length.number}});
}

void TypeCompiler::SetDefault(const MemberSyntax& written, Member& member, Node& owner) {
  if (!written.initial || mistake_.found()) return;
  const Node& leaf = member.node->Unmarked();
  const Word word = written.initial->literal.word;
  member.initial = SlotWith(*written.initial, leaf);
  owner.has_defaults = true;
  if (!member.initial) {
    mistake_.Report(word,
                    "this is no value of the field; a default is for a number, an enum, a bool or "
                    "a text{}",
                    NearName(word, leaf));
  }
}

void TypeCompiler::AddSection(const MemberSyntax& written, Member& member, Node& record) {
  if (written.section == Section::kNone) {
    if (record.section_count > 0) {
      mistake_.Report(member.name == kSpread ? written.type->word : member.name,
                      "only another section can follow a section");
    }
    return;
  }
  if (mistake_.found()) return;
  member.section = written.section;
  ++record.section_count;
  const size_t breadth = BreadthOf(*member.node);
  if (breadth > kMaxBreadthOfSection) {
    mistake_.Report(written.section_keyword, "the section is over the limit of {} values",
                    kMaxBreadthOfSection);
  }
  member.node = builder_.New(*member.node);
  member.node->breadth = static_cast<uint32_t>(breadth);
}

size_t TypeCompiler::BreadthOf(const Node& node) {
  if (node.kind == Kind::kRecursion) return 1;
  if (const auto known = breadths_.find(&node); known != breadths_.end()) return known->second;
  size_t breadth = node.inner != nullptr ? BreadthOf(*node.inner) : 1;
  if (node.kind == Kind::kList && node.length.bound == Bound::kFixed)
    breadth *= std::max<int64_t>(node.length.number, 1);
  for (const Member& member : node.members) breadth += BreadthOf(*member.node);
  if (node.kind == Kind::kMatch) {
    for (const Case& one : node.match.cases) breadth = std::max(breadth, BreadthOf(*one.node));
    breadth =
        std::max({breadth, BreadthOf(*node.match.otherwise), BreadthOf(*node.match.if_absent)});
  }
  return breadths_[&node] = std::min(breadth, kMaxBreadthOfMessage + 1);
}

Program::Header TypeCompiler::CompileHeader(const Statement* definition) {
  if (definition == nullptr) {
    Node* id = builder_.New({.kind = Kind::kInteger, .says = kSaysId});
    Node* record = builder_.New({.kind = Kind::kRecord, .is_spread = true});
    record->members.push_back({.name = kNameOfPlainId, .node = id});
    return {.root = record, .id = {.steps = {0}}};
  }
  is_in_header_ = true;
  Program::Header header{.root = Compile(*definition->type, {})};
  is_in_header_ = false;
  const Node& record = header.root->kind == Kind::kStream ? *header.root->inner : *header.root;
  if (record.kind != Kind::kRecord || record.section_count > 0)
    mistake_.Report(definition->keyword, "a header is a record of fields, without sections");
  if (!mistake_.found() && BreadthOf(record) > kMaxBreadthOfSection)
    mistake_.Report(definition->keyword, "it is over the limit of {} values", kMaxBreadthOfSection);
  if (mistake_.found()) return header;
  header.root = builder_.Spread(header.root, definition->keyword);
  FindIdAndLength(header, definition->keyword);
  return header;
}

void TypeCompiler::FindIdAndLength(Program::Header& header, Word place) {
  const std::vector<Member>& members = header.root->Unmarked().members;
  std::vector<std::vector<uint32_t>> ids;
  for (uint32_t i = 0; i < members.size(); ++i) {
    const Node& node = members[i].node->Unmarked();
    const bool is_length = node.kind == Kind::kWholeLength || node.kind == Kind::kRestLength;
    if (is_length && (header.length_member || !members[i].condition.empty()))
      mistake_.Report(members[i].name, "a header has one length at most, which is always there");
    if (is_length) header.length_member = i;
    if (!members[i].condition.empty()) continue;
    if (IsId(members[i])) ids.push_back({i});
    for (uint32_t j = 0; node.kind == Kind::kBits && j < node.members.size(); ++j) {
      if (IsId(node.members[j])) ids.push_back({i, j});
    }
  }
  if (ids.size() == 1) {
    header.id.steps = ids.front();
    return;
  }
  mistake_.Report(place, "one of the header's own fields, which is always there, must have @id");
}

void TypeCompiler::SetId(Node& record, const Reference& place, uint32_t id, Word name) {
  Node* owner = &record;
  Member* member = &record.members[place.steps.front()];
  bool fits = member->node->Unmarked().format.Holds(id);
  if (place.steps.size() == 1) {
    Node* constant = builder_.New(member->node->Unmarked());
    constant->kind = Kind::kConstant;
    constant->length.number = id;
    member->node = constant;
  } else {
    owner = builder_.New(member->node->Unmarked());
    member->node = owner;
    member = &owner->members[place.steps.back()];
    member->is_message_id = true;
    const bool is_signed = member->node->Unmarked().format.is_signed;
    fits = IntegerFormat{.bits = member->bit_count, .is_signed = is_signed}.Holds(id);
  }
  member->initial = Slot{.number = id};
  owner->has_defaults = true;
  if (fits) return;
  mistake_.Report(
      name, "the id {} of {} does not fit {}", id, Quoted(name),
      member->name == kNameOfPlainId ? "in a byte; declare a header" : "the header's field");
}

Node* TypeCompiler::CompileMessage(const Statement& definition, const Patches& patches,
                                   const Program::Header& header, uint32_t id) {
  if (mistake_.found()) return StandIn();
  Node* record = builder_.New(header.root->Unmarked());
  SetId(*record, header.id, id, definition.path.front());
  const bool is_stream = header.root->kind == Kind::kStream;
  packing_ = is_stream ? Packing::kBits : Packing::kBytes;
  Node* body = nullptr;
  references_.InRecord(*record, [&] { body = CompileMessage(definition, patches); });
  packing_ = Packing::kBytes;
  record->members.push_back({.name = kSpread, .node = body});
  builder_.CheckNamesDiffer(*record);
  return is_stream ? builder_.Around(header.root, record) : record;
}

}  // namespace wiretape::schema
