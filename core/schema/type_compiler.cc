#include "core/schema/type_compiler.h"

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>

#include "core/base/text.h"
#include "core/schema/parser.h"
#include "core/schema/type_names.h"
#include "core/schema/user_marks.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;
using Written = TypeSyntax::Kind;

// Counts that make a generated list worth looking at, and keep it small.
constexpr int64_t kLargestKnownCount = 2;

// Of a type that has a length.
std::string_view NameOf(Written kind) {
  if (kind == Written::kList) return "a list";
  if (kind == Written::kText) return "a text";
  return kind == Written::kBytes ? "bytes" : "utf16";
}

// Empty if such a type can have the bound, and else the forms that it can have.
std::string_view FormsUnlessAllowed(Written kind, Bound bound) {
  const bool is_counted =
      bound == Bound::kPrefix || bound == Bound::kFixed || bound == Bound::kField;
  if (is_counted) return "";
  switch (kind) {
    case Written::kList:
      return bound != Bound::kPadded ? ""
                                     : "an integer type, a number, a field, until, while, rest";
    case Written::kText:
      if (bound != Bound::kWhile && bound != Bound::kUpTo) return "";
      return "an integer type, a number, a field, until, padded, rest";
    case Written::kBytes:
      return bound == Bound::kRest ? "" : "an integer type, a number, a field, rest";
    case Written::kUtf16:
      return "an integer type, a number, a field";
    default:
      return "";  // The others take only a prefix, and say so themselves.
  }
}

bool IsPlainInteger(const TypeSyntax& type) {
  return type.kind == Written::kName && type.marks.empty() &&
         IntegerNamed(type.word, type.byte_order);
}

}  // namespace

std::vector<Names::Entry> NumberEntries(const TypeSyntax& type, int version,
                                        FirstMistake& mistake) {
  std::vector<Names::Entry> entries;
  std::unordered_set<Word> names;
  uint64_t next = 0;
  for (const MemberSyntax& entry : type.members) {
    if (!entry.versions.Contains(version)) continue;
    if (entry.number) {
      if (entry.number->kind != Literal::Kind::kNumber || entry.number->first != entry.number->last)
        mistake.Report(entry.number->word, "{} is not one number", Quoted(entry.number->word));
      next = entry.number->first;
    }
    if (entry.name().empty()) mistake.Report(entry.name(), "a name cannot be empty");
    const bool is_new = names.insert(entry.name()).second;
    if (!is_new)
      mistake.Report(entry.name(), "there is already an entry called {}", Quoted(entry.name()));
    entries.push_back({static_cast<int64_t>(next), entry.name()});
    ++next;
  }
  std::ranges::sort(entries, {}, [](const Names::Entry& entry) {
    return std::pair(entry.number, entry.name.data());
  });
  const auto twin = std::ranges::adjacent_find(entries, {}, &Names::Entry::number);
  if (twin != entries.end()) {
    mistake.Report(twin[1].name, "{} has the number {}, as {} has", Quoted(twin[1].name),
                   twin->number, Quoted(twin->name));
  }
  return entries;
}

TypeCompiler::TypeCompiler(const Schema& schema, int version, Natives natives, Program& program,
                           size_t max_bytes, FirstMistake& mistake)
    : version_(version),
      is_users_(schema.is_users()),
      natives_(natives),
      program_(program),
      mistake_(mistake),
      builder_(program, max_bytes, mistake),
      references_(mistake) {
  std::vector<const Statement*> patches;
  for (const Statement& statement : schema.statements()) {
    if (statement.subject != Statement::Subject::kType || !statement.versions.Contains(version))
      continue;
    if (statement.action != Statement::Action::kDefine) {
      patches.push_back(&statement);
      continue;
    }
    const Word name = statement.path.front();
    if (builder_.BuiltIn(name, std::endian::big) != nullptr)
      mistake.Report(name, "{} is a built-in type", Quoted(name));
    const auto [entry, is_new] = types_.try_emplace(name, NamedType{&statement});
    if (!is_new) {
      mistake.Report(name, "{} is already defined at {}; to replace it, write \"override type\"",
                     Quoted(name), schema.PlaceOf(entry->first));
    }
    type_names_.push_back(name);
  }
  type_patches_ = Patches(patches);
}

void TypeCompiler::CompileNamedTypes() {
  for (const Word name : type_names_) {
    NamedType& named = types_[name];
    if (named.definition->parameter.empty())
      program_.types[name] = CompileNamedType(named, std::nullopt);
  }
}

void TypeCompiler::CompileUnusedTypes() {
  packing_ = Packing::kEither;
  for (const Word name : type_names_) {
    NamedType& named = types_[name];
    const bool is_used = std::ranges::any_of(named.instances, &Instance::is_used);
    if (!is_used && named.definition->parameter.empty()) CompileNamedType(named, std::nullopt);
  }
}

Node* TypeCompiler::WithMark(Node* node, Word mark) {
  if (!is_users_) return builder_.WithMark(node, mark);
  if (mark == "id" && !is_in_header_)
    mistake_.Report(mark, "@id is for the field of the header that says which message it is");
  return WithUsersMark(node, mark, builder_, mistake_);
}

Node* TypeCompiler::CompileMessage(const Statement& definition, const Patches& patches) {
  const Word name = definition.path.front();
  std::vector<Word> marks = definition.marks;
  if (is_users_) std::erase_if(marks, [](Word mark) { return MessageMarkNamed(mark).has_value(); });
  Node* root = CompileAmended(*definition.type, marks, patches.Enter(name));
  if (is_users_ && !mistake_.found() && BreadthOf(*root) > kMaxBreadthOfMessage) {
    mistake_.Report(name, "{} is over the limit of {} values; use bytes in place of a long list",
                    Quoted(name), kMaxBreadthOfMessage);
  }
  if (root->Unmarked().kind != Kind::kRecord)
    mistake_.Report(name, "the message {} must be a record of fields", Quoted(name));
  return builder_.Spread(root, name);
}

Node* TypeCompiler::CompileAmended(const TypeSyntax& written, std::span<const Word> marks,
                                   const Patches& here) {
  const std::vector<const Statement*> patches = here.Arrived();
  const TypeSyntax* type = &written;
  const TypeSyntax* integer = nullptr;
  for (const Statement* patch : patches) {
    program_.words_that_referred.insert(patch->keyword.data());
    if (patch->type == nullptr) continue;
    integer = IsPlainInteger(*patch->type) ? patch->type.get() : nullptr;
    if (integer == nullptr) type = patch->type.get();
  }

  Node* node = Compile(*type, here);
  if (integer != nullptr) {
    // An integer in place of an enum or flags changes how the number is sent, and keeps its names.
    const bool has_names = node->kind == Kind::kInteger && node->names != nullptr;
    node = builder_.New(has_names ? *node : Node{.kind = Kind::kInteger});
    node->format = FormatOf(integer->word, integer->byte_order);
  }
  for (const Word mark : marks) node = WithMark(node, mark);
  for (const Statement* patch : patches) {
    for (const Word mark : patch->marks) node = WithMark(node, mark);
  }
  return node;
}

Node* TypeCompiler::Compile(const TypeSyntax& type, const Patches& patches) {
  Reach(depth_ + 1, type.word);
  builder_.CheckSize(type.word);
  if (mistake_.found()) return StandIn();
  ++depth_;
  Node* node = CompileUnmarked(type, patches);
  --depth_;
  for (const Word mark : type.marks) node = WithMark(node, mark);
  return node;
}

void TypeCompiler::Reach(int depth, Word place) {
  deepest_ = std::max(deepest_, depth);
  if (depth > kMaxTypeDepth)
    mistake_.Report(place, "types are nested deeper than the limit of {} levels", kMaxTypeDepth);
}

Node* TypeCompiler::CompileUnmarked(const TypeSyntax& type, const Patches& patches) {
  switch (type.kind) {
    case Written::kName:
      return CompileName(type);
    case Written::kText:
      return builder_.New({.kind = Kind::kText, .length = CompileLength(type)});
    case Written::kBytes:
      return builder_.New({.kind = Kind::kBytes, .length = CompileLength(type)});
    case Written::kRecord:
      return CompileRecord(type, patches);
    case Written::kTuple: {
      Node* tuple = builder_.New({.kind = Kind::kTuple});
      builder_.Charge(type.members.size() * sizeof(Member));
      for (const MemberSyntax& item : type.members) {
        tuple->members.push_back({.node = Compile(*item.type, patches)});
        SetDefault(item, tuple->members.back(), *tuple);
      }
      return tuple;
    }
    case Written::kList:
      return CompileList(type, patches);
    case Written::kEnum:
    case Written::kFlags:
      return CompileNames(type);
    case Written::kBits:
      return CompileBits(type);
    case Written::kMatch:
      return CompileMatch(type, patches, /*is_spread=*/false);
    case Written::kSized:
      return CompileSized(type, patches);
    case Written::kOptional:
      return builder_.New({.kind = Kind::kOptional,
                           .format = builder_.PackedAs(packing_, {}, type.word),
                           .inner = Compile(*type.inner, patches)});
    case Written::kOrBytes:
      RefuseInStream(type, "\"or\"");
      return builder_.New({.kind = Kind::kOrBytes,
                           .inner = Compile(*type.inner, patches),
                           .sentinel = type.sentinel});
    case Written::kOrEnd:
      RefuseInStream(type, "\"or\"");
      return builder_.New({.kind = Kind::kOrEnd, .inner = Compile(*type.inner, patches)});
    case Written::kOpaque:
      return builder_.New({.kind = Kind::kOpaque, .cause = type.word});
    case Written::kInvalid:
      return builder_.New({.kind = Kind::kInvalid, .cause = type.word});
    default:
      return CompileOfUsers(type, patches);
  }
}

void TypeCompiler::RefuseInStream(const TypeSyntax& type, std::string_view what) {
  if (packing_ == Packing::kBits)
    mistake_.Report(type.word, "{} needs whole bytes, so it cannot lie in a stream", what);
}

Node* TypeCompiler::CompileName(const TypeSyntax& type) {
  const Word name = type.word;
  const auto named = types_.find(name);
  const bool has_parameter = named != types_.end() && !named->second.definition->parameter.empty();
  if (mistake_.found()) return StandIn();
  if (has_parameter && type.subject.empty())
    mistake_.Report(name, "{0} needs an earlier field, as in {0}(id)", name);
  if (!has_parameter && !type.subject.empty())
    mistake_.Report(name, "no type called {} takes an argument{}", Quoted(name),
                    named == types_.end() ? NearType(name, type_names_) : "");
  if (has_parameter && InstanceOf(named->second).is_open)
    mistake_.Report(name, "{} has a parameter, so it cannot use itself directly", name);
  if (mistake_.found()) return StandIn();

  if (named != types_.end())
    return CompileNamedType(named->second,
                            has_parameter ? references_.Find(type.subject) : std::nullopt);
  if (Node* built_in = builder_.BuiltIn(name, type.byte_order, packing_)) {
    if (built_in->kind == Kind::kVarint128) RefuseInStream(type, name);
    return built_in;
  }
  const auto native = std::ranges::find(natives_, name, &Native::name);
  if (native != natives_.end()) return builder_.New({.kind = Kind::kNative, .native = *native});
  mistake_.Report(name, "there is no type called {}{}", Quoted(name), NearType(name, type_names_));
  return StandIn();
}

Node* TypeCompiler::CompileNamedType(NamedType& named, const std::optional<Subject>& argument) {
  const Statement& definition = *named.definition;
  Instance& instance = InstanceOf(named);
  if (instance.node != nullptr) {
    Reach(depth_ + instance.height, definition.path.front());
    return instance.node;
  }
  if (instance.is_open) {
    // The built-in types that use themselves are shallow, and a user's may not be.
    const auto levels = static_cast<uint32_t>(is_users_ ? depth_ - instance.depth : 0);
    return instance.recursions.emplace_back(
        builder_.New({.kind = Kind::kRecursion, .breadth = levels}));
  }

  Node* node = nullptr;
  instance.is_used = true;
  instance.is_open = true;
  instance.depth = depth_;
  const int deepest_outside = std::exchange(deepest_, depth_);
  const bool was_in_header = std::exchange(is_in_header_, false);
  references_.InNamedType(definition.parameter, argument, [&] {
    node = CompileAmended(*definition.type, definition.marks,
                          type_patches_.Enter(definition.path.front()));
  });
  is_in_header_ = was_in_header;
  instance.is_open = false;
  instance.height = deepest_ - depth_;
  deepest_ = std::max(deepest_, deepest_outside);
  for (Node* recursion : instance.recursions) recursion->inner = node;
  if (definition.parameter.empty()) instance.node = node;
  return node;
}

Node* TypeCompiler::CompileRecord(const TypeSyntax& type, const Patches& patches) {
  Node* record = builder_.New({.kind = Kind::kRecord});
  references_.InRecord(*record, [&] {
    for (const MemberSyntax& field : type.members) {
      if (!IsHere(field) || mistake_.found()) continue;
      Member member{.name = field.name()};
      builder_.Charge(sizeof member + field.condition.size() * (sizeof(Test) + 2 * sizeof(Value)));
      for (const Comparison& comparison : field.condition)
        member.condition.push_back(references_.CompileTest(comparison).value_or(Test()));
      if (member.name != kSpread) {
        member.node = CompileAmended(*field.type, {}, patches.Enter(member.name));
      } else if (field.type->kind == Written::kMatch && field.type->marks.empty()) {
        member.node = CompileMatch(*field.type, patches, /*is_spread=*/true);
      } else {
        member.node = Compile(*field.type, patches);
      }
      const Word place = field.section != Section::kNone ? field.section_keyword : member.name;
      if (member.name == kSpread) member.node = builder_.Spread(member.node, place);
      SetDefault(field, member, *record);
      AddSection(field, member, *record);
      record->members.push_back(std::move(member));
    }
  });
  builder_.CheckNamesDiffer(*record);
  return record;
}

Node* TypeCompiler::CompileList(const TypeSyntax& type, const Patches& patches) {
  Node* list = builder_.New({.kind = Kind::kList, .length = CompileLength(type)});
  list->inner = Compile(*type.inner, patches);
  if (type.length.bound != Bound::kWhile) return list;
  const std::optional<Subject> more = references_.FindInItem(type.length.path, *list->inner);
  if (more) list->length.field = more->reference;
  return list;
}

Node* TypeCompiler::CompileSized(const TypeSyntax& type, const Patches& patches) {
  RefuseInStream(type, "\"sized\"");
  Node* sized = builder_.New({.kind = Kind::kSized, .length = CompileLength(type)});
  sized->inner = Compile(*type.inner, patches);
  if (type.length.bound != Bound::kPrefix || sized->inner->Unmarked().kind != Kind::kRecord)
    mistake_.Report(type.word,
                    "sized takes an integer type and a record, as in sized(u16, Header)");
  return sized;
}

Length TypeCompiler::CompileLength(const TypeSyntax& type) {
  const LengthSyntax& written = type.length;
  Length length{.bound = written.bound, .factor = written.factor, .number = written.number};
  if (const std::string_view forms = FormsUnlessAllowed(type.kind, written.bound); !forms.empty())
    mistake_.Report(type.word, "the length of {} is one of: {}", NameOf(type.kind), forms);
  if (is_users_ && written.bound == Bound::kUpTo)
    mistake_.Report(type.word, "\"up to\" is only for the built-in protocols; write \"rest\"");
  if (type.kind == Written::kList &&
      (length.bound == Bound::kUntil || length.bound == Bound::kRest))
    RefuseInStream(type, "a list of this length");
  if (written.bound == Bound::kPrefix) length.prefix = FormatOf(written.path[0], type.byte_order);
  if (written.bound != Bound::kField && written.bound != Bound::kUpTo) return length;

  const std::optional<Subject> count = references_.Find(written.path);
  if (!count) return length;
  if (count->is_text()) mistake_.Report(written.path.back(), "a text cannot give a length");
  length.field = references_.From(*count);
  for (int64_t known = 0; known <= kLargestKnownCount; ++known) AddKnownValue(*count, known);
  return length;
}

IntegerFormat TypeCompiler::FormatOf(Word name, std::endian order) {
  const std::optional<IntegerFormat> format = IntegerNamed(name, order);
  if (!format) {
    mistake_.Report(name, "{} is not an integer type, such as u8 or varint{}", Quoted(name),
                    NearType(name, {}));
  }
  return builder_.PackedAs(packing_, format.value_or(IntegerFormat()), name);
}

Node* TypeCompiler::CompileNames(const TypeSyntax& type) {
  Names& names = program_.names.emplace_back(Names{NumberEntries(type, version_, mistake_)});
  builder_.Charge(names.entries.size() * (sizeof(Names::Entry) + sizeof(Value)));
  const bool is_flags = type.kind == Written::kFlags;
  const bool is_wide = is_flags && type.integer == "uvarint128";
  Node* node = builder_.New({.kind = is_wide ? Kind::kVarint128 : Kind::kInteger,
                             .is_flags = is_flags,
                             .shows_names = !is_flags,
                             .names = &names});
  if (is_wide) RefuseInStream(type, type.integer);
  if (!is_wide) node->format = FormatOf(type.integer, type.byte_order);
  const int bits = is_wide ? 128 : node->format.bits;
  for (const auto& [number, name] : names.entries) {
    if (is_flags ? number < 0 || number >= bits : !node->format.Holds(number))
      mistake_.Report(name, "{} is number {}, which {} cannot hold", Quoted(name), number,
                      type.integer);
    if (!is_flags) names.numbers.emplace_back(number);
  }
  return node;
}

Node* TypeCompiler::CompileBits(const TypeSyntax& type) {
  Node* bits =
      builder_.New({.kind = Kind::kBits, .format = FormatOf(type.integer, type.byte_order)});
  const int width = bits->format.bits;
  std::vector<bool> taken(width);
  for (const MemberSyntax& field : type.members) {
    if (!IsHere(field)) continue;
    const Literal& range = *field.number;
    if (range.first < 0 || range.last >= width) {
      mistake_.Report(range.word, "{} has only the bits 0 to {}", type.integer, width - 1);
      return bits;
    }
    for (int64_t bit = range.first; bit <= range.last; ++bit) {
      if (taken[bit]) mistake_.Report(range.word, "bit {} belongs to another field", bit);
      taken[bit] = true;
    }
    const auto count = static_cast<uint8_t>(range.last - range.first + 1);
    // JSON has a field as the smallest integer type that holds it.
    const auto shown_bits = std::max<uint8_t>(std::bit_ceil(count), 8);
    Node* node = builder_.New(
        {.kind = Kind::kInteger, .format = {.bits = shown_bits, .is_signed = field.is_signed}});
    if (field.type != nullptr) {
      // Only its names count, so its own width does not matter.
      const Packing packing = std::exchange(packing_, is_users_ ? Packing::kEither : packing_);
      const Node& named = *Compile(*field.type, {});
      packing_ = packing;
      if (!named.shows_names)
        mistake_.Report(field.type->word, "what follows \"as\" must be an enum");
      node->names = named.names;
      node->shows_names = true;
    }
    for (const Word mark : field.marks) {
      if (mark == "secret" || mark == "personal")
        mistake_.Report(mark, "@{} is for whole bytes, and not for a field of bits", mark);
      node = WithMark(node, mark);
    }
    builder_.Charge(sizeof(Member) + 3 * sizeof(Value));
    const auto largest =
        static_cast<int64_t>(UINT64_MAX >> (64 - count) >> (field.is_signed ? 1 : 0));
    bits->members.push_back({.name = field.name(),
                             .node = node,
                             .known_values = {0, largest, field.is_signed ? -1 : 1},
                             .first_bit = static_cast<uint8_t>(range.first),
                             .bit_count = count});
  }
  const auto spare = std::ranges::find(taken, false);
  if (spare != taken.end()) {
    mistake_.Report(type.word,
                    "bit {} belongs to no field; name the spare bits, so that they are kept",
                    spare - taken.begin());
  }
  builder_.CheckNamesDiffer(*bits);
  return bits;
}

}  // namespace wiretape::schema
