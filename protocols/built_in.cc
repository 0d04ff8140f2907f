#include "protocols/built_in.h"

#include "conformance/bedrock/rule_book.h"
#include "conformance/beta/rule_book.h"
#include "conformance/java/rule_book.h"
#include "conformance/minecraft/suite/suite_parts.h"
#include "conformance/nebula/rule_book.h"
#include "conformance/nebula/suite/suite_part.h"
#include "core/bedrock/codec.h"
#include "core/bedrock/naming.h"
#include "core/beta/codec.h"
#include "core/beta/naming.h"
#include "core/java/codec.h"
#include "core/java/naming.h"
#include "core/nebula/codec.h"
#include "core/nebula/naming.h"
#include "protocols/schema_loader.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/beta/recorder.h"
#include "recorder/java/recorder.h"
#include "recorder/nebula/recorder.h"
#include "replayer/bedrock/state.h"
#include "replayer/beta/live/live_part.h"
#include "replayer/beta/state.h"
#include "replayer/java/live/live_part.h"
#include "replayer/java/state.h"
#include "replayer/live/live_part.h"
#include "replayer/nebula/states.h"

namespace wiretape {
namespace {

// Their sessions rest on keys and tokens that a recording does not hold.
constexpr LivePart kNebulaLivePart = {
    .instead = "its hook in hooks/csharp records a game, and replays into one: see docs/csharp.md"};
constexpr LivePart kBedrockLivePart = {
    .instead =
        "record the program with its hook, hooks/bedrock-protocol.js, and use check or diff"};

}  // namespace

const ProtocolList& BuiltInProtocols() {
  static const ProtocolList kProtocols(
      {
          {.codec = nebula::GetCodec(),
           .recorder = &nebula::kRecorder,
           .states = &nebula::kStateModel,
           .rules = &nebula::kRuleBook,
           .suite = &nebula::kSuitePart,
           .live = &kNebulaLivePart,
           .naming = &nebula::GetNaming()},
          {.codec = bedrock::GetCodec(),
           .recorder = &bedrock::kRecorder,
           .states = &bedrock::kStateModel,
           .rules = &bedrock::kRuleBook,
           .suite = &minecraft::kBedrockSuitePart,
           .live = &kBedrockLivePart,
           .naming = &bedrock::GetNaming()},
          {.codec = java::GetCodec(),
           .recorder = &java::kRecorder,
           .states = &java::kStateModel,
           .rules = &java::kRuleBook,
           .suite = &minecraft::kJavaSuitePart,
           .live = &java::kLivePart,
           .naming = &java::GetNaming()},
          {.codec = beta::GetCodec(),
           .recorder = &beta::kRecorder,
           .states = &beta::kStateModel,
           .rules = &beta::kRuleBook,
           .suite = &minecraft::kBetaSuitePart,
           .live = &beta::kLivePart,
           .naming = &beta::GetNaming()},
      },
      LoadSchema);
  return kProtocols;
}

}  // namespace wiretape
