#pragma once

// Maps a file into memory, on POSIX and on Windows.

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>

#ifdef _WIN32
// Without NOMINMAX, windows.h would define min and max in the user's code.
#ifndef NOMINMAX
#define NOMINMAX
#include <windows.h>
#undef NOMINMAX
#else
#include <windows.h>
#endif
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "accrete/core/error.hpp"

namespace accrete::detail {

/// A whole file in read-only memory, for as long as a copy of `data` lives.
struct MappedFile {
  std::shared_ptr<const char> data{};
  std::size_t size = 0;

  std::string_view bytes() const { return {data.get(), size}; }
};

#ifdef _WIN32

inline std::shared_ptr<const char> map_bytes(const std::filesystem::path& path, std::size_t,
                                             std::error_code& error) {
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr,
                                  OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  const bool is_open = file != INVALID_HANDLE_VALUE;
  const HANDLE mapping =
      is_open ? CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr) : nullptr;
  const void* view = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : nullptr;
  if (!view) error.assign(static_cast<int>(GetLastError()), std::system_category());
  if (mapping) CloseHandle(mapping);
  if (is_open) CloseHandle(file);
  if (!view) return nullptr;
  return {static_cast<const char*>(view), [](const char* start) { UnmapViewOfFile(start); }};
}

#else

inline std::shared_ptr<const char> map_bytes(const std::filesystem::path& path, std::size_t size,
                                             std::error_code& error) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* view = file < 0 ? MAP_FAILED : ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (view == MAP_FAILED) error.assign(errno, std::generic_category());
  if (file >= 0) ::close(file);
  if (view == MAP_FAILED) return nullptr;
  return {static_cast<const char*>(view), [view, size](const char*) { ::munmap(view, size); }};
}

#endif

inline MappedFile map_file(const std::filesystem::path& path) {
  std::error_code error;
  MappedFile file{.size = static_cast<std::size_t>(std::filesystem::file_size(path, error))};
  if (!error && file.size > 0) file.data = map_bytes(path, file.size, error);
  if (error) fail("cannot map ", path, ": ", error.message());
  return file;
}

}  // namespace accrete::detail
