#pragma once

#include <fmt/format.h>

#include <exception>

#include "weft/core/error.h"
#include "weft/reference/reference.h"

namespace weft::reference {

/// Keeps the message for weft_ref_error(), and returns the status.
int fail(weft_ref_status status, const char* message) noexcept;

/// Runs the body of a C function, whose caller could not catch an exception.
template <class Body>
int guarded(const Body& body) noexcept {
  try {
    body();
    return WEFT_REF_OK;
  } catch (const ConfigError& error) {
    return fail(WEFT_REF_BAD_ARGUMENT, error.what());
  } catch (const std::exception& error) {
    return fail(WEFT_REF_FAILED, error.what());
  }
}

template <class Value>
Value* not_null(Value* pointer, const char* name) {
  if (pointer == nullptr) throw ConfigError(fmt::format("{} is null", name));
  return pointer;
}

}  // namespace weft::reference
