#include "recorder/loaded/declared_links.h"

#include <algorithm>
#include <vector>

namespace wiretape::loaded {
namespace {

using schema::LinkSyntax;

bool HasPort(const LinkSyntax& line, uint16_t port) {
  return line.ports && port >= line.ports->first && port <= line.ports->last;
}

bool ListensAt(const LinkSyntax& line, const Flow& flow, int side) {
  return HasPort(line, flow.address(side).port);
}

// The side that opened a stream is not its listener, whatever port it was given.
bool HasPortOf(const LinkSyntax& line, const Flow& flow) {
  return ListensAt(line, flow, 1) || (!flow.start_seen && ListensAt(line, flow, 0));
}

bool IsVouchedFor(const Flow& flow) {
  const TrafficHints& hints = flow.hints();
  const bool is_expected = flow.expected_protocol() == flow.codec->name();
  if (is_expected && (hints.is_all_game || flow.has_expected_server())) return true;
  if (hints.server_port != 0)
    return flow.address(0).port == hints.server_port || flow.address(1).port == hints.server_port;
  const auto says_how = [](const LinkSyntax& line) { return line.ports || !line.magic.empty(); };
  return is_expected && std::ranges::none_of(CodecOf(flow).declarations().links, says_how);
}

// Opens a link whose ends have the roles of the line that fits best.
LinkDraft& OpenWithRoles(Flow& flow, RecordKind how, int listener) {
  const std::vector<LinkSyntax>& lines = CodecOf(flow).declarations().links;
  auto line = std::ranges::find_if(
      lines, [&](const LinkSyntax& each) { return ListensAt(each, flow, listener); });
  const TrafficHints& hints = flow.hints();
  if (line == lines.end() && hints.is_all_game) {
    line = std::ranges::find_if(
        lines, [&](const LinkSyntax& each) { return HasPort(each, hints.server_port); });
  }
  if (line == lines.end() && lines.size() > 1 && lines[flow.declared_line].ports) {
    flow.Note(fmt::format(
        "no link of the schema has the port {}, so it is taken for a {} that dials a {}{}",
        flow.address(listener).port, lines[flow.declared_line].dialer,
        lines[flow.declared_line].listener,
        hints.is_all_game ? "; --server-port names the port to go by" : ""));
  }
  if (line == lines.end()) line = lines.begin() + static_cast<ptrdiff_t>(flow.declared_line);
  LinkDraft& draft = flow.OpenLink(flow.codec->name(), how, 1 - listener);
  draft.SetRole(listener, line->listener);
  draft.SetRole(1 - listener, line->dialer);
  if (how == RecordKind::kOpen) flow.NoteServer(listener, draft.link().version);
  return draft;
}

}  // namespace

Recognition RecognizeByLines(Flow& flow, bool shows_start, MagicTest has_magic) {
  const std::vector<LinkSyntax>& lines = CodecOf(flow).declarations().links;
  Recognition best = Recognition::kNo;
  bool says_how = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const LinkSyntax& line = lines[i];
    if (!line.ports && line.magic.empty()) continue;
    says_how = true;
    if (line.ports && !HasPortOf(line, flow)) continue;
    const bool needs_magic = !line.magic.empty() && (shows_start || !line.ports);
    best = std::max(best, needs_magic ? has_magic(line.magic) : Recognition::kYes);
    if (best != Recognition::kYes) continue;
    flow.declared_line = i;
    return best;
  }
  flow.declared_line = 0;
  if (IsVouchedFor(flow)) return Recognition::kYes;
  if (!says_how && flow.hints().server_port == 0) {
    flow.Note(
        fmt::format("the schema of {} gives its links no port and no magic bytes; add one, or pass "
                    "--server-port",
                    flow.codec->name()));
  }
  return best;
}

Recognition StartsWith(ByteView start, ByteView magic) {
  if (AsText(start).starts_with(AsText(magic))) return Recognition::kYes;
  return AsText(magic).starts_with(AsText(start)) ? Recognition::kMaybe : Recognition::kNo;
}

DeclaredLink::DeclaredLink(Flow& flow, RecordKind how, std::optional<int> dialer)
    : flow_(flow),
      namer_(CodecOf(flow), OpenWithRoles(flow, how, dialer ? 1 - *dialer : GuessListener(flow)),
             flow.queue()) {}

int DeclaredLink::GuessListener(const Flow& flow) {
  for (const LinkSyntax& line : CodecOf(flow).declarations().links) {
    const bool is_first = ListensAt(line, flow, 0);
    const bool is_second = ListensAt(line, flow, 1);
    if (is_first != is_second && !flow.start_seen) return is_first ? 0 : 1;
  }
  return flow.GuessServer(/*usual_port=*/0);
}

void DeclaredLink::Emit(const Record& record) {
  if (record.is_message()) namer_.Observe(record.sender, record.payload);
  flow_.EmitAt(record.time_ns, record);
}

Context DeclaredLink::ContextOf(int side) const {
  const Link& link = flow_.link().link();
  const int version = link.version != 0 ? link.version : flow_.expected_version();
  const bool is_lent = !flow_.codec->Knows(version) && flow_.codec->Knows(flow_.hints().read_as);
  return {is_lent ? flow_.hints().read_as : version, link.ends[side].role == kClientRole};
}

}  // namespace wiretape::loaded
