// Joins the files of page/ and some data into one HTML file that needs nothing else.
#pragma once

#include <string>
#include <string_view>

namespace wiretape {

enum class Page { kIncident, kCertificate };

// The script finds `json` in the element "data". No string in it can end that element.
std::string RenderPage(Page page, std::string_view json);

// How many bytes of a page it takes.
size_t SizeOnPage(std::string_view json);

}  // namespace wiretape
