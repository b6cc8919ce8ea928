#include "decoding.hpp"

#ifndef _WIN32
#include <iconv.h>
#endif

#include <accrete/io/wording.hpp>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace program {

std::function<std::string(std::string_view&)> decoder_for(const std::string& encoding) {
#ifdef _WIN32
  accrete::wording::fail("Windows has no iconv to read ", encoding, ". Save the file as CSV UTF-8");
#else
  auto* const opened = iconv_open("UTF-8", encoding.c_str());
  accrete::wording::require(reinterpret_cast<std::intptr_t>(opened) != -1, "--encoding ", encoding,
                            " is not known. Try windows-1252 or utf-16; iconv -l lists all");
  const std::shared_ptr<std::remove_pointer_t<iconv_t> > state(opened, iconv_close);
  return [state](std::string_view& bytes) {
    std::string text(4 * bytes.size(), 0);  // the longest character of UTF-8 for each byte
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(state.get(), &in, &unread, &out, &room);
    bytes.remove_prefix(bytes.size() - unread);
    text.resize(text.size() - room);
    return text;
  };
#endif
}

}  // namespace program
