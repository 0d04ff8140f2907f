#include <ranges>

#include "cli/commands/commands.h"
#include "cli/program/console.h"
#include "core/base/text.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record.h"
#include "core/visitors/outline.h"

namespace wiretape::cli {
namespace {

bool HasLayout(const Codec& codec, int version, std::string_view name) {
  return std::ranges::any_of(codec.ContextsOf(version), [&](Context context) {
    const MessageType* type = codec.CatalogFor(context)->Find(name);
    return type != nullptr && type->layout != nullptr;
  });
}

// The reference version, unless only others have the message: then the newest of those.
int VersionToShow(const Codec& codec, std::string_view name) {
  const Codec::Traits& traits = codec.traits();
  if (std::ranges::count(codec.MessageNames(), name) == 0) return traits.reference_version;
  if (HasLayout(codec, traits.reference_version, name)) return traits.reference_version;
  for (const int version : std::views::reverse(traits.versions)) {
    if (HasLayout(codec, version, name)) return version;
  }
  return traits.reference_version;
}

class ListMessages : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Text("NAME", "NAME", "Only the messages of this name", name_);
    flags.Text("--protocol", "NAME", "Only this protocol", protocol_);
    flags.Number("--protocol-version", "This version, in place of the protocol's default", version_,
                 1, INT32_MAX);
    flags.Switch("--bytes", "Spell out the bytes of each field; for Nebula", bytes_);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"messages", "List the messages that have a layout, with their fields",
            "wiretape messages --protocol java --protocol-version 767 set_slot"};
  }

  Result<Exit> Run() override {
    if (const Protocol* loaded = protocols_.OnlyLoaded(); loaded != nullptr && protocol_.empty())
      protocol_ = loaded->name();
    if (const auto named = protocols_.Named(protocol_); !named && !protocol_.empty())
      return Forward(named);
    Value messages = Value::Array();
    Value versions = Value::Object();
    bool is_version_known = false;
    for (const Protocol& protocol : protocols_) {
      const Codec& codec = protocol.codec;
      if (!protocol_.empty() && codec.name() != protocol_) continue;
      versions.Add(codec.name(), Value::ArrayOf(codec.traits().versions));
      const std::vector<Context> contexts =
          codec.ContextsOf(version_ != 0 ? version_ : VersionToShow(codec, name_));
      if (!contexts.empty()) is_version_known = true;
      for (const Context context : contexts) List(codec, context, contexts.size() > 1, messages);
    }
    if (!is_version_known) return Fail("version {} has no layouts", version_);
    if (messages.size() == 0 && lacks_bytes_)
      return Fail("--bytes is for Nebula; the other protocols' layouts are in their .wire files");
    if (messages.size() == 0) {
      return Fail("no message is called {}{}; leave out the name to list them all", Quoted(name_),
                  version_ != 0 ? fmt::format(" in version {}", version_) : "");
    }
    if (json_) PrintJson(Value::Object({{"versions", versions}, {"messages", messages}}));
    return Exit::kDone;
  }

  void List(const Codec& codec, Context context, bool context_matters, Value& messages) {
    const std::string_view sender = context.from_client ? kClientRole : codec.ServerRole();
    for (const MessageType* type : codec.CatalogFor(context)->types()) {
      if (type->layout == nullptr || (!name_.empty() && type->name != name_)) continue;
      if (codec.IsOfNewerVersion(*type)) continue;
      const std::optional<std::string> bytes =
          bytes_ ? codec.SpellLayout(context, *type) : std::nullopt;
      if (bytes_ && !bytes) {
        lacks_bytes_ = true;
        continue;
      }
      const std::string fields = Outline(*type->layout, context);
      Value& listed =
          messages.Push(Value::Object({{"protocol", codec.name()},
                                       {"version", context.version},
                                       {"id", type->id},
                                       {"message", type->name},
                                       {"from", context_matters ? Value(sender) : Value()},
                                       {"phase", Name(context.phase)},
                                       {"fields", fields},
                                       {"checked", !type->is_on_trust && !type->is_unconfirmed},
                                       {"peripheral", type->is_peripheral}}));
      if (bytes) listed.Add("bytes", *bytes);
      if (json_) continue;
      const std::string phase =
          codec.traits().is_loaded ? "" : fmt::format(", {}", Name(context.phase));
      const std::string place =
          context_matters ? fmt::format("{}, from the {}", phase, sender) : "";
      std::string_view doubt;
      if (type->is_on_trust) doubt = ", on trust";
      if (type->is_unconfirmed) doubt = ", unconfirmed";
      Print(fmt::format("{} {} {} (id {}{}{})\n{}", codec.name(), context.version, type->name,
                        type->id, place, doubt, bytes.value_or(fmt::format("  {}\n", fields))));
    }
  }

  std::string name_;
  std::string protocol_;
  int version_ = 0;
  bool bytes_ = false;
  bool json_ = false;
  bool lacks_bytes_ = false;  // A message was left out, as its protocol cannot spell it out.
};

}  // namespace

std::unique_ptr<Command> MessagesCommand(const ProtocolList& protocols) {
  return std::make_unique<ListMessages>(protocols);
}

}  // namespace wiretape::cli
