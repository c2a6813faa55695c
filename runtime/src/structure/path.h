// Paths: the way from a root to a value, as text. See nr_path_get for the syntax.
#pragma once

#include <string>
#include <string_view>

#include "structure/cursor.h"

namespace noderef::impl {

// The step from an object to one of its slots.
std::string step_text(const nr_object* object, size_t slot);

// The path to the child at which the last of these frames stands. A frame is a Cursor, or derives
// from one.
template <class Frames>
std::string path_through(const Frames& frames) {
  std::string path;
  for (const Cursor& cursor : frames) path += step_text(cursor.object, cursor.slot());
  return path;
}

std::string shorten(std::string_view path);

// The error with "at PATH" before its message, and the path before its own.
Error at_path(const Error& error, const std::string& path);

}  // namespace noderef::impl
