#include "cli/flags/selection_flags.h"

#include "cli/program/console.h"
#include "cli/text/times.h"
#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "core/protocol/record_decoder.h"

namespace wiretape::cli {
namespace {

// The two sides of "A..B", or the whole text twice.
std::pair<std::string_view, std::string_view> Sides(
    std::string_view text, std::initializer_list<std::string_view> separators) {
  for (const std::string_view separator : separators) {
    const size_t at = text.find(separator);
    if (at != text.npos) return {text.substr(0, at), text.substr(at + separator.size())};
  }
  return {text, text};
}

Status ParseRecords(std::string_view list, Selection& selection) {
  for (const std::string_view range : Split(list, ',')) {
    const auto [from, to] = Sides(Trim(range), {"..", "-", ":"});
    const std::optional<uint64_t> first = from.empty() ? 0 : ParseNumber<uint64_t>(from);
    const std::optional<uint64_t> last = to.empty() ? UINT64_MAX : ParseNumber<uint64_t>(to);
    if (range.empty() || !first || !last || *first > *last) {
      return Fail("{} is not a record number or a range such as 10..20", Quoted(range));
    }
    selection.records.emplace_back(*first, *last);
  }
  return {};
}

Status ParseBound(std::string_view text, Selection::Time& bound) {
  if (text.empty()) return {};
  const bool relative = text.starts_with('+');
  const Result<int64_t> time = ParseTime(text.substr(relative ? 1 : 0));
  if (!time) return Forward(time);
  bound = {*time, relative};
  return {};
}

Status ParseTimes(std::string_view range, Selection& selection) {
  if (!range.contains("..")) return Fail("{} is not a range such as +10..+12.5", Quoted(range));
  const auto [from, to] = Sides(range, {".."});
  if (Status parsed = ParseBound(from, selection.earliest); !parsed) return parsed;
  if (Status parsed = ParseBound(to, selection.latest); !parsed) return parsed;
  const bool comparable =
      selection.earliest.after_first_record == selection.latest.after_first_record;
  if (comparable && selection.earliest.ns > selection.latest.ns)
    return Fail("{} ends before it starts", Quoted(range));
  return {};
}

// The name as some catalog spells it, whatever its case.
Result<std::string_view> KnownMessage(const ProtocolList& protocols, std::string_view name) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::optional<std::string_view> alike;
  for (const Protocol* protocol : protocols.WithCarried()) {
    for (const std::string_view known : protocol->codec.MessageNames()) {
      if (known == name) return known;
      if (std::ranges::equal(known, name, {}, lower, lower)) alike = known;
    }
  }
  if (alike) return *alike;
  return Fail("no protocol has a message called {}; `wiretape messages` lists them", Quoted(name));
}

}  // namespace

void PlayerFlag::Declare(Flags& flags, std::string_view help) {
  flags.Texts("--player", "PLAYER", fmt::format("{}: a name, client id, identity or UUID", help),
              wanted_);
}

Status PlayerFlag::AddTo(Selection& selection, TrafficFlags& traffic) const {
  if (!is_given()) return {};
  if (Status ready = traffic.MakeRereadable(); !ready) return ready;
  Result<Players> found =
      Players::Find(protocols_, [&] { return traffic.OpenQuietly(traffic.paths); }, wanted_);
  if (!found) return Forward(found, "--player");
  if (found->count() > wanted_.size())
    Warn(fmt::format("--player selects {} players, who share a name", found->count()));
  selection.Add(std::move(*found));
  return {};
}

void KindFlag::Declare(Flags& flags, std::string_view help) {
  flags.Texts("--kind", "KIND", fmt::format("{}: zombie, player, prefab_3", help), wanted_);
}

Result<std::shared_ptr<Kinds>> KindFlag::Find(TrafficFlags& traffic) const {
  if (!is_given()) return nullptr;
  if (Status ready = traffic.MakeRereadable(); !ready) return Forward(ready);
  Result<Kinds> found =
      Kinds::Find(protocols_, [&] { return traffic.OpenQuietly(traffic.paths); }, wanted_);
  if (!found) return Forward(found, "--kind");
  return std::make_shared<Kinds>(std::move(*found));
}

Status KindFlag::AddTo(Selection& selection, TrafficFlags& traffic) const {
  const Result<std::shared_ptr<Kinds>> found = Find(traffic);
  if (!found) return Forward(found);
  if (*found == nullptr) return {};
  selection.names_wanted_kind = [kinds = *found](const Record& record, const Message& unit) {
    return kinds->IsNamedIn(record, unit);
  };
  return {};
}

Result<std::vector<EntityId>> EntitiesOf(const PlayerFlag& player, const KindFlag& kind,
                                         TrafficFlags& traffic) {
  Selection selection;
  if (Status found = player.AddTo(selection, traffic); !found) return Forward(found);
  if (player.is_given() && selection.entities.empty()) Warn("that player has no entity here");
  const Result<std::shared_ptr<Kinds>> kinds = kind.Find(traffic);
  if (!kinds) return Forward(kinds);
  if (*kinds == nullptr) return selection.entities;
  const std::set<EntityId> of_players(selection.entities.begin(), selection.entities.end());
  for (const EntityId entity : (*kinds)->entities()) {
    if (!of_players.contains(entity)) selection.entities.push_back(entity);
  }
  return selection.entities;
}

Flag& DeclareEntity(const ProtocolList& protocols, Flags& flags, std::string help,
                    std::optional<EntityId>& entity) {
  return flags.Parsed("--entity", "ID", std::move(help), [&](const std::string& text) -> Status {
    const Result<EntityId> id = protocols.EntityNamed(text);
    if (!id) return Forward(id);
    entity = *id;
    return {};
  });
}

void DeclareSelection(const ProtocolList& protocols, Flags& flags, Selection& selection) {
  flags
      .Parsed("--records,--record", "LIST", "Numbers and ranges, such as 3,10..20 or 500..",
              [&](const std::string& list) { return ParseRecords(list, selection); })
      .repeatable = true;
  flags.Parsed("--time", "FROM..TO", "Times as dump shows them, or +SECONDS after the first record",
               [&](const std::string& range) { return ParseTimes(range, selection); });
  flags.Texts("--link", "LINK", "A link's key, or the ROLE:NAME or address of one of its ends",
              selection.links);
  flags
      .Parsed("--entity", "ID", "Messages that name this entity",
              [&](const std::string& text) -> Status {
                const Result<EntityId> id = protocols.EntityNamed(text);
                if (!id) return Forward(id);
                selection.entities.push_back(*id);
                return {};
              })
      .repeatable = true;
}

void DeclareMessageFilter(const ProtocolList& protocols, Flags& flags, Selection& selection) {
  flags
      .Parsed("--message", "NAME", "Messages of this type, also inside a batch",
              [&](const std::string& list) -> Status {
                for (const std::string_view name : Split(list, ',')) {
                  const Result<std::string_view> known = KnownMessage(protocols, name);
                  if (!known) return Forward(known);
                  selection.messages.emplace_back(*known);
                }
                return {};
              })
      .repeatable = true;
}

}  // namespace wiretape::cli
