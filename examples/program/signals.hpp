#pragma once

#include <filesystem>
#include <functional>

// What the program does when the system ends it.

namespace program {

/// A request to end the program waits until `save` has written the file, so that no temporary one
/// stays behind. A pipe may block for ever, so there it does not wait.
void without_interruption(const std::filesystem::path& path, const std::function<void()>& save);

/// Reading a mapped array that has been cut short then ends with a message.
void report_lost_mappings();

}  // namespace program
