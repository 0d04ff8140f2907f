// The data of the page that shows two runs side by side.
#pragma once

#include <array>
#include <string>

#include "conformance/report/diff_report.h"

namespace wiretape {

// JSON for RenderPage, of under 10 MB. page/diff.js describes it. The inputs must have their runs,
// of the whole input. It reads each recording twice, and fails only if that does.
Result<std::string> DescribeDiff(const ProtocolList& protocols, std::array<Reopen, 2> recordings,
                                 const ComparedInputs& inputs);

}  // namespace wiretape
