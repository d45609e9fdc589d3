// The oracle: a property-based suite. No model may read this folder.
#include <cctype>
#include <cstring>

#include "for_all.h"
#include "percent.h"

// Decodes in a block with no byte to spare, so that the sanitizer sees any overrun.
static bool gives(const char* input, unsigned length, const char* expected, unsigned expected_length) {
  char* block = new char[length];
  std::memcpy(block, input, length);
  const bool same = percent_decode(block, length) == expected_length &&
                    std::memcmp(block, expected, expected_length) == 0;
  delete[] block;
  return same;
}

int main() {
  for_all_texts("decoding undoes encoding", [](const char* plain, unsigned length) {
    char encoded[32];
    for (unsigned i = 0; i < length; i++) {
      std::snprintf(encoded + 3 * i, 4, i % 2 ? "%%%02x" : "%%%02X", plain[i] & 0xff);
    }
    return gives(encoded, 3 * length, plain, length);
  });
  for_all_texts("text without escapes is kept", [](const char* plain, unsigned length) {
    for (unsigned i = 0; i + 2 < length; i++) {
      const bool digits = std::isxdigit(plain[i + 1] & 0xff) && std::isxdigit(plain[i + 2] & 0xff);
      if (plain[i] == '%' && digits) return true;
    }
    return gives(plain, length, plain, length);
  });
}
