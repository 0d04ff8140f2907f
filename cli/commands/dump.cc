#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/text/record_text.h"
#include "core/json_lines/json_lines_writer.h"
#include "core/names/explanation.h"
#include "core/protocol/game_values.h"
#include "core/protocol/record_decoder.h"

namespace wiretape::cli {
namespace {

// Where the start of a trace is skipped, so many records before the window are read for names.
constexpr uint64_t kRecordsReadForNames = 250'000;

class Dump : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    DeclareSelection(protocols_, flags, selection_);
    player_.Declare(flags, "Messages about this player or their entities");
    kind_.Declare(flags, "Messages that name an entity of this kind");
    DeclareMessageFilter(protocols_, flags, selection_);
    flags.Switch("--hex", "Show which bytes belong to which field", hex_);
    flags.Switch("--json", "Print JSON Lines, which import reads back", json_);
    return {"dump", "Print records, decoded",
            "wiretape dump incident.wtape --message AuthorityTransfer --records 1000..2000 --hex"};
  }

  Result<Exit> Run() override {
    if (Status found = player_.AddTo(selection_, traffic_); !found) return Forward(found);
    if (Status found = kind_.AddTo(selection_, traffic_); !found) return Forward(found);
    const auto traffic = traffic_.Open();
    if (!traffic) return Forward(traffic);
    // The layout of a blob may depend on a spawn that lies before the window.
    const auto lays_out_blobs = [](const Protocol* protocol) { return protocol->blobs != nullptr; };
    const std::optional<Window> window = selection_.window();
    const bool may_skip = window && std::ranges::none_of(protocols_.WithCarried(), lays_out_blobs);
    if (may_skip) (*traffic)->Prefer(*window);

    bool may_have_skipped = may_skip && traffic_.is_rereadable();
    bool matched = false;
    const Status dumped = ForEachRecord(**traffic, [&](const Record& record) {
      if (may_have_skipped) {
        may_have_skipped = false;
        if (Status read = LearnNamesBefore(record.number); !read) return read;
      }
      game_values_.Note(record);
      const Message* message = Decode(record);
      if (IsSelected(record, message)) {
        Show(record, message);
        matched = true;
      }
      return OutputStatus();
    });
    if (!dumped) return Forward(dumped);
    if (!matched && traffic_.exit() == Exit::kDone) Warn("no record matches");
    return traffic_.exit();
  }

  // Gives null for an event. The directory learns from each record.
  const Message* Decode(const Record& record) {
    const Message* message = record.is_message() ? &decoder_.Decode(record) : nullptr;
    directory_.Note(record, message);
    return message;
  }

  Status LearnNamesBefore(uint64_t first_read) {
    if (first_read == 0) return {};
    const auto earlier = traffic_.OpenQuietly(traffic_.paths);
    if (!earlier) return Forward(earlier);
    (*earlier)->Prefer({.first_record = first_read - std::min(first_read, kRecordsReadForNames),
                        .last_record = first_read - 1});
    while (true) {
      const Result<const Record*> next = (*earlier)->Next();
      if (!next) return Forward(next);
      if (*next == nullptr || (*next)->number >= first_read) return {};
      Decode(**next);
    }
  }

  bool IsSelected(const Record& record, const Message* message) {
    if (!selection_.MatchesPlace(record)) return false;
    if (!selection_.looks_at_content()) return true;
    return message != nullptr &&
           selection_.MatchesContent(decoder_.CodecOf(record), record, *message);
  }

  Inspection Inspect(const Record& record, Codec::Detail detail) {
    Inspection inspection = InspectRecord(protocols_, record, detail);
    game_values_.AddTo(record, inspection);
    return inspection;
  }

  std::string_view LineOf(const Record& record, const Message* message) {
    line_.Start(record);
    if (message == nullptr) return line_.Finish();
    if (game_values_.LaysOutBlobsOf(record)) {
      line_.AddInspection(Inspect(record, Codec::Detail::kFields));
    } else {
      line_.AddMessage(protocols_, record, *message);
    }
    line_.Add("names", NamesInMessage(directory_, record, *message));
    return line_.Finish();
  }

  void Show(const Record& record, const Message* message) {
    const TextStyle style{.shows_hex = hex_, .palette = OutputPalette()};
    if (json_) {
      Print(LineOf(record, message));
    } else if (message != nullptr) {
      Print(
          MessageText(directory_, record, *message, Inspect(record, Codec::Detail::kSpans), style));
    } else {
      Print(EventText(record, style));
    }
  }

  RecordDecoder decoder_{protocols_};
  Directory directory_{protocols_};
  TrafficFlags traffic_{protocols_};
  Selection selection_;
  GameValues game_values_{protocols_};
  PlayerFlag player_{protocols_};
  KindFlag kind_{protocols_};
  LineWriter line_;
  bool hex_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> DumpCommand(const ProtocolList& protocols) {
  return std::make_unique<Dump>(protocols);
}

}  // namespace wiretape::cli
