#include "cli/commands/commands.h"
#include "cli/console.h"
#include "core/codecs.h"
#include "core/trace/record.h"
#include "core/wire/outline.h"

namespace wiretape::cli {
namespace {

class ListMessages : public Command {
  Help Declare(Flags& flags) override {
    flags.Text("--protocol", "NAME", "Only this protocol", protocol_);
    flags.Number("--protocol-version", "This version in place of the reference version", version_,
                 1, INT32_MAX);
    flags.Switch("--json", "Print one JSON object", json_);
    return {"messages", "List the messages that have a layout, with their fields",
            "wiretape messages --protocol nebula --protocol-version 24"};
  }

  Result<Exit> Run() override {
    if (const auto named = CodecNamed(protocol_); !named && !protocol_.empty())
      return Forward(named);
    Value messages = Value::Array();
    Value versions = Value::Object();
    for (const Codec* codec : AllCodecs()) {
      if (!protocol_.empty() && codec->name() != protocol_) continue;
      versions.Add(codec->name(), Value::ArrayOf(codec->traits().versions));
      const std::vector<Context> contexts =
          codec->ContextsOf(version_ != 0 ? version_ : codec->traits().reference_version);
      for (const Context context : contexts) List(*codec, context, contexts.size() > 1, messages);
    }
    if (messages.size() == 0) return Fail("version {} has no layouts", version_);
    if (json_) PrintJson(Value::Object({{"versions", versions}, {"messages", messages}}));
    return Exit::kDone;
  }

  void List(const Codec& codec, Context context, bool context_matters, Value& messages) const {
    const std::string_view sender =
        context.from_client ? kClientRole : codec.traits().default_sender;
    for (const MessageType* type : codec.CatalogFor(context)->types()) {
      if (type->layout == nullptr) continue;
      const std::string fields = Outline(*type->layout, context);
      messages.Push(Value::Object({{"protocol", codec.name()},
                                   {"version", context.version},
                                   {"id", type->id},
                                   {"message", type->name},
                                   {"from", context_matters ? Value(sender) : Value()},
                                   {"phase", Name(context.phase)},
                                   {"fields", fields}}));
      if (json_) continue;
      Print(fmt::format(
          "{} {} {} (id {}{})\n  {}\n", codec.name(), context.version, type->name, type->id,
          context_matters ? fmt::format(", {}, from the {}", Name(context.phase), sender) : "",
          fields));
    }
  }

  std::string protocol_;
  int version_ = 0;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MessagesCommand() { return std::make_unique<ListMessages>(); }

}  // namespace wiretape::cli
