#include "weft/reference/guarded.h"

#include <cstdio>

namespace {
thread_local char last_error[256];
}

int weft::reference::fail(weft_ref_status status, const char* message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

const char* weft_ref_error() { return last_error; }
