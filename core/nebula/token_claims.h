// Name and value pairs copied from a player's sign-in token.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/nebula/codings.h"

namespace wiretape::nebula {

constexpr size_t kMaxClaims = 16;
constexpr size_t kMaxClaimName = 64;  // Both lengths count UTF-16 code units.
constexpr size_t kMaxClaimValue = 256;

// One fact about a player, such as a user name. It is personal data, and must never reach a client.
struct TokenClaim {
  std::string_view name;
  std::string_view value;
};

// The name and then the value. A pair beyond the limits is malformed, as it is to Nebula's reader.
struct TokenClaimCoding {
  template <typename Io>
  void Visit(Io& io, std::string_view name, TokenClaim& claim) const {
    io.Tuple(name, [&] {
      io.Field("", kString, claim.name);
      io.Require(!claim.name.empty() && Utf16Length(claim.name) <= kMaxClaimName,
                 "a claim's name must have 1 to 64 characters");
      io.Field("", kString, claim.value);
      io.Require(Utf16Length(claim.value) <= kMaxClaimValue,
                 "a claim's value must have at most 256 characters");
    });
  }
};

inline bool NamesAreDistinct(List<TokenClaim> claims) {
  return std::ranges::all_of(claims, [&](const TokenClaim& claim) {
    return std::ranges::count(claims, claim.name, &TokenClaim::name) == 1;
  });
}

// A byte of count, then the pairs. A repeated name is kept, but is non-canonical.
struct TokenClaimsCoding {
  template <typename Io>
  void Visit(Io& io, std::string_view name, List<TokenClaim>& claims) const {
    size_t count = claims.size();
    io.Framing(name, Size<Fixed<uint8_t>>(), count);
    io.Require(count <= kMaxClaims, "there are more than 16 claims");
    io.Items(name, TokenClaimCoding(), claims, count);
    io.ExpectCanonical(claims.size() > kMaxClaims || NamesAreDistinct(claims),
                       "a claim's name is repeated");
  }
};

constexpr TokenClaimsCoding kTokenClaims;

}  // namespace wiretape::nebula
