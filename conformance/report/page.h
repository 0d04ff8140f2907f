// Joins the files of page/ and some data into one HTML file that needs nothing else.
#pragma once

#include <string>
#include <string_view>

namespace wiretape {

// Which script the page runs: that of `report`, of `certify` or of `diff`.
enum class Page { kIncident, kCertificate, kDiff };

// The whole HTML file. Its script finds `json`, which must be valid JSON, in the element "data". No
// string in it can end that element.
std::string RenderPage(Page page, std::string_view json);

// How many bytes RenderPage needs for this JSON, or for this piece of it, once it is escaped.
size_t SizeOnPage(std::string_view json);

}  // namespace wiretape
