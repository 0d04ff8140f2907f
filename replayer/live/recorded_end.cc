#include "replayer/live/recorded_end.h"

#include <utility>

#include "core/base/recent_map.h"
#include "core/base/text.h"
#include "core/protocol/record_decoder.h"
#include "core/protocol/selection.h"
#include "replayer/live/live_part.h"

namespace wiretape {
namespace {

// A client says who it is and what it wants in a few small messages.
constexpr size_t kMaxOpeningMessages = 32;
constexpr size_t kMaxMessagesOutsidePlay = 1024;
constexpr size_t kMaxOpeningMessageBytes = 32 * kKiB;
constexpr size_t kRememberedLinks = 1000;

class LinkChooser {
 public:
  LinkChooser(const ProtocolList& protocols, bool is_client)
      : protocols_(protocols), decoder_(protocols), end_{.is_client = is_client} {}

  void Add(const Record& record) {
    const bool is_chosen = end_.link != nullptr && record.link->id == end_.link->id;
    if (IsLoss(record.kind) && (is_chosen || record.link->id == NoLink().id)) ++losses_;
    if (!record.is_message()) return;
    if (is_chosen || end_.link == nullptr) {
      NoteMessage(record);
    } else if (IsInPlay(record)) {
      has_other_link_ = true;
    }
  }

  Result<RecordedEnd> Finish(bool is_narrowed) && {
    const std::string_view end = end_.is_client ? "client" : "server";
    if (end_.link == nullptr) {
      if (!obstacle_) return Forward(obstacle_);
      return Fail("{} no link on which a {} can be read as far as play",
                  is_narrowed ? "--link selects" : "the input has", end);
    }
    if (has_other_link_) {
      end_.notes.push_back(fmt::format("of several links, {} is played; --link chooses another",
                                       end_.link->ToString()));
    }
    end_.has_losses = losses_ > 0;
    if (end_.has_losses) {
      end_.notes.push_back(fmt::format("the recording has {}, so not all that was sent is played",
                                       Count(losses_, "lost part")));
    }
    if (!has_join_ && !end_.is_client)
      end_.notes.emplace_back(
          "the recording lacks the join, without which a client shows no world");
    return std::move(end_);
  }

 private:
  bool IsInPlay(const Record& record) const {
    return record.phase == Phase::kPlay && end_.Sent(record);
  }

  void NoteMessage(const Record& record) {
    if (end_.link == nullptr && record.phase == Phase::kPlay) Consider(record);
    if (!end_.Sent(record)) return;
    if (end_.link != nullptr && !has_join_) {
      const Message& message = decoder_.Decode(record);
      has_join_ = end_.protocol->codec.MessageMarkOf(message) == MessageMark::kJoin;
    }
    std::vector<OwnedRecord>& opening =
        end_.link != nullptr ? end_.opening : openings_[record.link->id];
    const bool is_later_phase = end_.link != nullptr && record.phase != Phase::kPlay;
    const size_t most = is_later_phase ? kMaxMessagesOutsidePlay : kMaxOpeningMessages;
    if (opening.size() < most && record.payload.size() <= kMaxOpeningMessageBytes)
      opening.emplace_back(record);
  }

  // A client that only logs in has said enough, so the server's messages count for it too.
  void Consider(const Record& record) {
    const Link& link = *record.link;
    const Status playable = WhetherPlayable(link);
    if (!playable && obstacle_) obstacle_ = playable;
    std::vector<OwnedRecord>* opening = openings_.Find(link.id);
    const bool has_spoken = end_.Sent(record) || (end_.is_client && opening != nullptr);
    if (!playable || !has_spoken) return;
    end_.protocol = protocols_.Of(link);
    end_.link = link.shared_from_this();
    if (opening != nullptr) end_.opening = std::move(*opening);
  }

  Status WhetherPlayable(const Link& link) const {
    const Protocol* own = protocols_.Of(link);
    const Result<const Protocol*> protocol = own != nullptr ? own : protocols_.Named(link.protocol);
    if (!protocol) return Forward(protocol);
    if (const auto part = LivePartOf(**protocol); !part) return Forward(part);
    if ((*protocol)->codec.Knows(link.layout_version())) return {};
    return Fail(
        "{} {} has no layouts, so it cannot be played; see --protocol-version and --read-as",
        link.protocol, link.version);
  }

  const ProtocolList& protocols_;
  RecordDecoder decoder_;
  RecordedEnd end_;
  RecentMap<uint32_t, std::vector<OwnedRecord>> openings_{kRememberedLinks};  // By link id.
  Status obstacle_;  // What was wrong with the first link that was passed over.
  uint64_t losses_ = 0;
  bool has_other_link_ = false;
  bool has_join_ = false;
};

}  // namespace

Result<RecordedEnd> ChooseRecordedEnd(const ProtocolList& protocols, RecordSource& source,
                                      bool is_client, std::vector<std::string> names) {
  Selection selection;
  selection.links = std::move(names);
  LinkChooser chooser(protocols, is_client);
  const Status read = ForEachRecord(source, [&](const Record& record) {
    if (selection.MatchesPlace(record)) chooser.Add(record);
  });
  if (!read) return Forward(read);
  return std::move(chooser).Finish(!selection.links.empty());
}

}  // namespace wiretape
