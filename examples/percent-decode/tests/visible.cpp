#include <cassert>
#include <cstring>

#include "percent.h"

static bool decodes(const char* text, const char* want) {
  char buffer[32];
  std::strcpy(buffer, text);
  buffer[percent_decode(buffer, std::strlen(text))] = '\0';
  return std::strcmp(buffer, want) == 0;
}

int main() {
  assert(decodes("a%20b", "a b"));
  assert(decodes("100% sure", "100% sure"));
  assert(decodes("50%", "50%"));
}
