#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "cli/program/console.h"
#include "cli/text/record_text.h"
#include "core/json_lines/json_lines_writer.h"
#include "core/protocol/game_values.h"
#include "core/protocol/record_decoder.h"

namespace wiretape::cli {
namespace {

class Dump : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    DeclareSelection(protocols_, flags, selection_);
    player_.Declare(flags, "Messages about this player or their entities");
    DeclareMessageFilter(protocols_, flags, selection_);
    flags.Switch("--hex", "Show which bytes belong to which field", hex_);
    flags.Switch("--json", "Print JSON Lines, which import reads back", json_);
    return {"dump", "Print records, decoded",
            "wiretape dump incident.wtape --message AuthorityTransfer --records 1000..2000 --hex"};
  }

  Result<Exit> Run() override {
    if (Status found = player_.AddTo(selection_, traffic_); !found) return Forward(found);
    const auto traffic = traffic_.Open();
    if (!traffic) return Forward(traffic);
    // The layout of a blob may depend on a spawn that lies before the window.
    const auto lays_out_blobs = [](const Protocol* protocol) { return protocol->blobs != nullptr; };
    const std::optional<Window> window = selection_.window();
    if (window && std::ranges::none_of(protocols_.WithCarried(), lays_out_blobs))
      (*traffic)->Prefer(*window);

    RecordDecoder decoder(protocols_);
    bool matched = false;
    const Status dumped = ForEachRecord(**traffic, [&](const Record& record) {
      game_values_.Note(record);
      if (IsSelected(record, decoder)) {
        Show(record);
        matched = true;
      }
      return OutputStatus();
    });
    if (!dumped) return Forward(dumped);
    if (!matched && traffic_.exit() == Exit::kDone) Warn("no record matches");
    return traffic_.exit();
  }

  bool IsSelected(const Record& record, RecordDecoder& decoder) {
    if (!selection_.MatchesPlace(record)) return false;
    if (!selection_.looks_at_content()) return true;
    return record.is_message() &&
           selection_.MatchesContent(decoder.CodecOf(record), record, decoder.Decode(record));
  }

  void Show(const Record& record) {
    if (json_) {
      PrintJson(DecodedLine(protocols_, record, &game_values_));
    } else {
      Print(RecordText(protocols_, record, hex_, &game_values_));
    }
  }

  TrafficFlags traffic_{protocols_};
  Selection selection_;
  GameValues game_values_{protocols_};
  PlayerFlag player_{protocols_};
  bool hex_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> DumpCommand(const ProtocolList& protocols) {
  return std::make_unique<Dump>(protocols);
}

}  // namespace wiretape::cli
