#pragma once

#include <cstdio>
#include <cstdlib>

// Tries a property on seeded random texts, and ends the program at the first
// counterexample.
template <class Property>
void for_all_texts(const char* name, Property holds) {
  static const char alphabet[] = "%%%09afAFgz \xff";
  unsigned state = 1;
  auto below = [&state](unsigned n) { return ((state = state * 1103515245u + 12345u) >> 16) % n; };
  for (int trial = 0; trial < 5000; trial++) {
    char sample[8];
    const unsigned length = below(sizeof sample + 1);
    for (unsigned i = 0; i < length; i++) sample[i] = alphabet[below(sizeof alphabet)];
    if (!holds(sample, length)) {
      std::printf("%s: falsified by \"%.*s\"\n", name, static_cast<int>(length), sample);
      std::exit(1);
    }
  }
}
