#ifndef PERCENT_H
#define PERCENT_H

#include <cstddef>

// The value of a hexadecimal digit, or -1.
inline int hex_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  if (c >= 'a' && c <= 'f') return c - 'a' + 10;
  if (c >= 'A' && c <= 'F') return c - 'A' + 10;
  return -1;
}

// Decodes the %XX escapes of text[0..size) in place and returns the new size.
inline std::size_t percent_decode(char* text, std::size_t size) {
  std::size_t out = 0;
  for (std::size_t i = 0; i < size; i++) {
    if (text[i] == '%') {
      text[out++] = static_cast<char>(hex_value(text[i + 1]) * 16 + hex_value(text[i + 2]));
      i += 2;
    } else {
      text[out++] = text[i];
    }
  }
  return out;
}

#endif
