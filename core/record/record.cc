#include "core/record/record.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/hash.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr std::array<std::string_view, kRecordKinds> kKindNames = {
    "message", "open", "mid_connection", "close",   "gap",
    "cut",     "raw",  "encrypted",      "invalid", "damage"};
constexpr std::array<std::string_view, 2> kDeliveryNames = {"reliable", "sequenced"};
constexpr std::array<std::string_view, 5> kPhaseNames = {"play", "handshaking", "status", "login",
                                                         "configuration"};

template <typename Enum>
Result<Enum> Lookup(std::span<const std::string_view> names, std::string_view name,
                    size_t from = 0) {
  const auto choices = names.subspan(from);
  const auto found = std::ranges::find(choices, name);
  if (found == choices.end()) return Fail("{} is not one of: {}", Quoted(name), Join(choices));
  return static_cast<Enum>(from + (found - choices.begin()));
}

}  // namespace

std::string Link::ToString() const {
  const auto label = [](const Endpoint& end) { return end.Label().empty() ? "?" : end.Label(); };
  return Printable(fmt::format("{} <-> {}{}", label(ends[0]), label(ends[1]),
                               key.empty() ? "" : fmt::format(" (link {})", key)));
}

SchemaFile::SchemaFile(std::string file_name, std::string content)
    : name(std::move(file_name)),
      text(std::move(content)),
      hash(Hash(AsBytes(text), Hash(AsBytes(name)))) {}

const Link& NoLink() {
  static const std::shared_ptr<const Link> kLink = [] {
    auto link = std::make_shared<Link>();
    link->id = UINT32_MAX;
    return link;
  }();
  return *kLink;
}

std::string_view Name(RecordKind kind) { return kKindNames[static_cast<size_t>(kind)]; }
std::string_view Name(Delivery delivery) { return kDeliveryNames[static_cast<size_t>(delivery)]; }
std::string_view Name(Phase phase) { return kPhaseNames[static_cast<size_t>(phase)]; }

Result<RecordKind> EventNamed(std::string_view name) {
  return Lookup<RecordKind>(kKindNames, name, 1);
}
Result<Delivery> DeliveryNamed(std::string_view name) {
  return Lookup<Delivery>(kDeliveryNames, name);
}
Result<Phase> PhaseNamed(std::string_view name) { return Lookup<Phase>(kPhaseNames, name); }

}  // namespace wiretape
