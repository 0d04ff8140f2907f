// The vectors are those of NIST SP 800-38A, F.3.8 and F.5.6.

#include "recorder/keys/cipher.h"

#include <gmock/gmock.h>

#include <string_view>

#include "core/base/bytes.h"

namespace wiretape {
namespace {

Buffer Unhex(std::string_view hex) { return FromHex(hex).value(); }

TEST(CipherTest, Cfb8GoesOnFromWhereItStopped) {
  Cipher cipher(Cipher::Mode::kAes128Cfb8, Unhex("2b7e151628aed2a6abf7158809cf4f3c"),
                Unhex("000102030405060708090a0b0c0d0e0f"));
  EXPECT_EQ(ToHex(cipher.Decrypt(Unhex("3b7942"))), "6bc1be");
  EXPECT_EQ(ToHex(cipher.Decrypt(Unhex("4c9c0dd436"))), "e22e409f96");
}

TEST(CipherTest, CounterModeGoesOnInTheMiddleOfABlock) {
  Cipher cipher(Cipher::Mode::kAes256Ctr,
                Unhex("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4"),
                Unhex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"));
  EXPECT_EQ(ToHex(cipher.Decrypt(Unhex("601ec3"))), "6bc1be");
  EXPECT_EQ(ToHex(cipher.Decrypt(Unhex("13775789a5b7a7f504bbf3d228f443"))),
            "e22e409f96e93d7e117393172aae2d");
}

}  // namespace
}  // namespace wiretape
