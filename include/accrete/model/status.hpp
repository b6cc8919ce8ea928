#pragma once

// How far a prediction can be trusted, and why.

#include <cstdint>
#include <string_view>

#include "accrete/core/types.hpp"

namespace accrete {

/// How far a prediction can be trusted. Where several apply, the later one is reported.
enum class Trust : std::uint8_t {
  ok,
  far_from_data,  ///< each input is in range, but the training data had nothing like them together
  imputed,        ///< an input is missing
  unseen_category,  ///< it is treated as missing
  out_of_range,
  no_input,  ///< every input is missing, and so is the prediction
};

constexpr std::string_view name_of(Trust trust) {
  constexpr std::string_view names[] = {
      "ok", "far_from_data", "imputed", "unseen_category", "out_of_range", "no_input"};
  return names[static_cast<int>(trust)];
}

struct Status {
  Trust trust = Trust::ok;
  /// The first input that is to blame, or −1.
  Index input = -1;

  bool ok() const { return trust == Trust::ok; }
  bool operator==(const Status&) const = default;
};

}  // namespace accrete
