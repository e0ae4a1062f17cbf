#include "weft/report/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "weft/input/input_error.h"

namespace weft::report {
namespace {

constexpr std::string_view kPartial = ".partial";

/// As write() names them: .NAME.PID.partial
bool is_partial(const std::filesystem::path& name) {
  const std::string id = name.stem().extension();
  return name.string().starts_with('.') && name.extension() == kPartial && id.size() > 1 &&
         id.find_first_not_of("0123456789", 1) == std::string::npos;
}

/// Writes a file that has no name until it is whole, so that a kill leaves nothing behind. Not
/// every file system can.
bool write_unnamed(const std::filesystem::path& path, std::string_view text) {
  const int file = open(path.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return false;
  for (ssize_t size = 0; !text.empty() && (size = write(file, text.data(), text.size())) > 0;)
    text.remove_prefix(static_cast<std::size_t>(size));
  const bool named = text.empty() && linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file).c_str(),
                                            AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
  return close(file) == 0 && named;
}

bool write_named(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file.good();
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (!error && access(path_.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw InputError({"--out " + path_.string()}, "cannot write there: " + error.message());
}

void OutputFolder::write(std::string_view name, std::string_view text) const {
  const std::filesystem::path partial = path_ / fmt::format(".{}.{}{}", name, getpid(), kPartial);
  std::error_code error;
  if (write_unnamed(partial, text) || write_named(partial, text)) {
    std::filesystem::rename(partial, path_ / name, error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  throw InputError({(path_ / name).string()}, "cannot write it: " + error.message());
}

void OutputFolder::remove_partial_files(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (is_partial(entry.path().filename())) std::filesystem::remove(entry.path(), ignored);
  }
}

}  // namespace weft::report
