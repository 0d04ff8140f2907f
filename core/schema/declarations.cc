#include "core/schema/declarations.h"

#include <algorithm>
#include <array>

#include "core/base/near_miss.h"
#include "core/base/text.h"
#include "core/codec/codec.h"

namespace wiretape::schema {
namespace {

// For a protocol's name or a role's, which every link of a trace holds.
constexpr size_t kLongestDeclaredName = 64;
constexpr size_t kMaxRoles = 16;
constexpr size_t kMaxDeclaredLines = 256;  // Of "link", of "compatible", and the words of one.

Word ShortName(Phrases& phrases, std::string_view what) {
  const Word name = phrases.Name(what);
  if (name.size() > kLongestDeclaredName)
    phrases.mistake.Report(name, "a name is over the limit of {} letters", kLongestDeclaredName);
  return name;
}

std::vector<Word> Roles(Phrases& phrases) {
  std::vector<Word> roles;
  do {
    const Word role = ShortName(phrases, "the name of a role");
    if (std::ranges::count(roles, role) > 0)
      phrases.mistake.Report(role, "{} is named twice", Quoted(role));
    if (roles.size() == kMaxRoles)
      phrases.mistake.Report(role, "there are more roles than the limit of {}", kMaxRoles);
    roles.push_back(role);
    phrases.tokens.Accept(",");
  } while (phrases.IsAt(Token::Kind::kName));
  return roles;
}

FramingSyntax Framing(Phrases& phrases) {
  // In the order of FramingSyntax::Kind.
  constexpr auto kKinds = std::to_array<std::string_view>({"tcp", "udp", "litenetlib", "raknet"});
  FramingSyntax framing{.word = phrases.tokens.Peek().word, .byte_order = phrases.byte_order};
  const auto kind = std::ranges::find(kKinds, framing.word);
  if (kind == kKinds.end()) {
    phrases.tokens.ReportExpected("tcp, udp, litenetlib or raknet", kKinds);
    return framing;
  }
  phrases.tokens.Take();
  framing.kind = static_cast<FramingSyntax::Kind>(kind - kKinds.begin());
  if (framing.kind != FramingSyntax::Kind::kTcp || !phrases.tokens.Accept("prefix")) return framing;
  const Word word = phrases.tokens.Peek().word;
  framing.prefix = phrases.Length();
  if (framing.prefix->bound != Bound::kPrefix)
    phrases.mistake.Report(word, "a prefix is an integer type, such as u16 or varint");
  return framing;
}

LinkSyntax LinkOfRoles(Phrases& phrases) {
  LinkSyntax link{.dialer = phrases.Name("the role that dials")};
  phrases.tokens.Expect("to", "and the role that listens");
  link.listener = phrases.Name("the role that listens");
  while (phrases.IsAt(Token::Kind::kName)) {
    if (phrases.Choice("port", "magic")) {
      link.ports = phrases.NumberOrRange("a port");
      if (link.ports->first < 1 || link.ports->last > UINT16_MAX)
        phrases.mistake.Report(link.ports->word, "a port must be from 1 to 65535");
    } else {
      link.magic = phrases.Bytes("a text in quotes, or bytes such as 0xcafe");
    }
  }
  return link;
}

std::vector<Literal> CompatibleVersions(Phrases& phrases) {
  std::vector<Literal> versions;
  do {
    versions.push_back(phrases.NumberOrRange("a version"));
    if (versions.size() > kMaxDeclaredLines)
      phrases.mistake.Report(versions.back().word,
                             "the line is too long; write a range, as in 1..9");
  } while (phrases.IsAt(Token::Kind::kNumber));
  return versions;
}

void CheckIsRole(Word role, const Declarations& declarations, FirstMistake& mistake) {
  if (std::ranges::count(declarations.roles, role) > 0) return;
  mistake.Report(role, "there is no role {} among: {}{}", Quoted(role), Join(declarations.roles),
                 DidYouMean(role, declarations.roles));
}

void CheckAreVersions(std::span<const Literal> group, std::span<const int> versions,
                      FirstMistake& mistake) {
  for (const Literal& range : group) {
    for (const int64_t end : {range.first, range.last}) {
      if (!std::ranges::binary_search(versions, end))
        mistake.Report(range.word, "there is no version {}; add it to \"versions\"", end);
    }
  }
}

}  // namespace

bool AcceptDeclaration(Phrases& phrases, Declarations& declarations) {
  const Word keyword = phrases.tokens.Peek().word;
  const auto accept_once = [&](std::string_view wanted, bool was_given) {
    if (!phrases.tokens.Accept(wanted)) return false;
    if (was_given) phrases.mistake.Report(keyword, "there is already a line \"{}\"", keyword);
    return true;
  };
  if (accept_once("protocol", !declarations.protocol.empty())) {
    declarations.protocol = ShortName(phrases, "the protocol's name");
  } else if (accept_once("extends", !declarations.extended.empty())) {
    declarations.extended = phrases.Name("the name of a built-in protocol");
  } else if (accept_once("roles", !declarations.roles.empty())) {
    declarations.roles = Roles(phrases);
  } else if (accept_once("authority", !declarations.authorities.empty())) {
    declarations.authorities = Roles(phrases);
  } else if (accept_once("framing", declarations.framing.has_value())) {
    declarations.framing = Framing(phrases);
  } else if (accept_once("no_entity", declarations.no_entity.has_value())) {
    declarations.no_entity = phrases.Number("the id that stands for no entity");
  } else if (phrases.tokens.Accept("link")) {
    declarations.links.push_back(LinkOfRoles(phrases));
  } else if (phrases.tokens.Accept("compatible")) {
    declarations.compatible.push_back(CompatibleVersions(phrases));
  } else {
    return false;
  }
  if (std::max(declarations.links.size(), declarations.compatible.size()) > kMaxDeclaredLines)
    phrases.mistake.Report(keyword, "such lines are over the limit of {}", kMaxDeclaredLines);
  return true;
}

void CompleteDeclarations(Declarations& declarations, std::span<const int> versions,
                          std::span<const Statement> statements, FirstMistake& mistake) {
  std::vector<Word>& roles = declarations.roles;
  if (roles.empty()) roles = {kClientRole, "server"};
  for (const Word role : declarations.authorities) CheckIsRole(role, declarations, mistake);
  for (const LinkSyntax& link : declarations.links) {
    CheckIsRole(link.dialer, declarations, mistake);
    CheckIsRole(link.listener, declarations, mistake);
  }
  for (const Statement& statement : statements) {
    for (const Word role : statement.senders) CheckIsRole(role, declarations, mistake);
  }
  for (const std::vector<Literal>& group : declarations.compatible)
    CheckAreVersions(group, versions, mistake);

  std::vector<Word> servers = roles;
  std::erase(servers, kClientRole);
  if (servers.empty()) servers = roles;
  if (servers.size() > 1) return;
  if (declarations.authorities.empty()) declarations.authorities = servers;
  if (declarations.links.empty())
    declarations.links.push_back({roles.size() > 1 ? kClientRole : servers[0], servers[0]});
}

}  // namespace wiretape::schema
