#include "recorder/keys/cipher.h"

#include <openssl/evp.h>

namespace wiretape {

Cipher::Cipher(Mode mode, ByteView key, ByteView iv)
    : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  EVP_DecryptInit_ex(context_.get(),
                     mode == Mode::kAes128Cfb8 ? EVP_aes_128_cfb8() : EVP_aes_256_ctr(), nullptr,
                     key.data(), iv.data());
}

Buffer Cipher::Decrypt(ByteView ciphertext) {
  Buffer plain(ciphertext.size());
  int written = 0;
  EVP_DecryptUpdate(context_.get(), plain.data(), &written, ciphertext.data(),
                    static_cast<int>(ciphertext.size()));
  return plain;
}

}  // namespace wiretape
