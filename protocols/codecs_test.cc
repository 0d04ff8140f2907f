// What every codec promises of any bytes, tried on altered Minecraft vectors.

#include <gtest/gtest.h>

#include "core/testing/vectors.h"
#include "protocols/built_in.h"

namespace wiretape {
namespace {

TEST(CodecsTest, KeepTheirPromisesWhenVectorsAreCutOrAltered) {
  for (const std::string_view file :
       {"bedrock/vectors/packets", "bedrock/vectors/edge", "java/vectors/library-encoded",
        "java/vectors/findings", "beta/vectors/mc173"}) {
    const Codec& codec = *BuiltInProtocols().FindCodec(file.substr(0, file.find('/')));
    for (const Value& vector : ReadJsonLines(fmt::format("corpora/{}.jsonl", file))) {
      SCOPED_TRACE(vector["name"].text());
      const Context context{static_cast<int>(vector["protocol"].integer()),
                            vector["dir"].text() == "c2s"};
      CheckRoundTrip(codec, context, HexOf(vector));
      CheckMutations(codec, context, HexOf(vector));
    }
  }
}

}  // namespace
}  // namespace wiretape
