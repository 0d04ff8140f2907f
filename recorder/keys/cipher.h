// A running AES decryption.
#pragma once

#include <memory>

#include "core/base/bytes.h"

struct evp_cipher_ctx_st;

namespace wiretape {

// Both modes make a stream cipher of AES, so the text may be split anywhere. Neither notices a
// wrong key.
class Cipher {
 public:
  enum class Mode { kAes128Cfb8, kAes256Ctr };

  // The key has the mode's size, and the IV has 16 bytes.
  Cipher(Mode mode, ByteView key, ByteView iv);

  // Goes on from where the last call stopped.
  Buffer Decrypt(ByteView ciphertext);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

}  // namespace wiretape
