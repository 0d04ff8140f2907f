#include "protocols/built_in.h"

#include "conformance/bedrock/rule_book.h"
#include "conformance/beta/rule_book.h"
#include "conformance/java/rule_book.h"
#include "conformance/minecraft/suite/suite_parts.h"
#include "conformance/nebula/rule_book.h"
#include "conformance/nebula/suite/suite_part.h"
#include "core/bedrock/codec.h"
#include "core/beta/codec.h"
#include "core/java/codec.h"
#include "core/nebula/codec.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/beta/recorder.h"
#include "recorder/java/recorder.h"
#include "recorder/nebula/recorder.h"
#include "replayer/bedrock/state.h"
#include "replayer/beta/state.h"
#include "replayer/java/state.h"
#include "replayer/nebula/states.h"

namespace wiretape {

const ProtocolList& BuiltInProtocols() {
  static const ProtocolList kProtocols = {
      {.codec = nebula::GetCodec(),
       .recorder = &nebula::kRecorder,
       .states = &nebula::kStateModel,
       .rules = &nebula::kRuleBook,
       .suite = &nebula::kSuitePart},
      {.codec = bedrock::GetCodec(),
       .recorder = &bedrock::kRecorder,
       .states = &bedrock::kStateModel,
       .rules = &bedrock::kRuleBook,
       .suite = &minecraft::kBedrockSuitePart},
      {.codec = java::GetCodec(),
       .recorder = &java::kRecorder,
       .states = &java::kStateModel,
       .rules = &java::kRuleBook,
       .suite = &minecraft::kJavaSuitePart},
      {.codec = beta::GetCodec(),
       .recorder = &beta::kRecorder,
       .states = &beta::kStateModel,
       .rules = &beta::kRuleBook,
       .suite = &minecraft::kBetaSuitePart},
  };
  return kProtocols;
}

}  // namespace wiretape
