#pragma once

// HTML that is built from escaped text, so that no user's name becomes markup.

#include <string>
#include <string_view>
#include <vector>

#include "accrete/core/error.hpp"
#include "accrete/io/text.hpp"

namespace accrete::detail {

/// A piece of HTML or SVG. Text converts to it by being escaped, so it cannot become markup.
class Html {
 public:
  Html() = default;
  Html(const char* text) : Html(std::string(text)) {}
  Html(const std::string& text) {
    for (const char c : printable(text)) {
      markup_ += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    }
  }

  /// For our own markup only.
  static Html raw(std::string_view markup) {
    Html html;
    html.markup_ = markup;
    return html;
  }

  const std::string& markup() const { return markup_; }

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

 private:
  std::string markup_;
};

/// `opening` is the element's name and attributes, and never holds a user's text.
inline Html tag(std::string_view opening, const Html& content = {}) {
  const std::string_view name = opening.substr(0, opening.find(' '));
  return Html::raw(concat('<', opening, '>', content.markup(), "</", name, '>'));
}

/// The first row is the heading.
inline Html html_table(const std::vector<std::vector<std::string>>& rows) {
  Html body;
  for (const auto& row : rows) {
    Html cells;
    for (const std::string& cell : row) cells += tag(&row == rows.data() ? "th" : "td", cell);
    body += tag("tr", cells);
  }
  return tag("div class='scroll'", tag("table", body));
}

/// `kind` names the figure for scripts and tests.
inline Html figure(std::string_view kind, const Html& caption, const Html& content) {
  return tag(concat("figure data-plot='", kind, "'"), tag("figcaption", caption) + content);
}

inline Html remark(const Html& text) { return tag("p class='remark'", text); }

}  // namespace accrete::detail
