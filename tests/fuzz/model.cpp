// libFuzzer entry: any bytes give a model that can be used and saved again, or an accrete::Error.
// The files in tests/io/golden are the seeds.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "accrete/io/model_file.hpp"

namespace {

using namespace accrete;

void expect(bool holds) {
  if (!holds) std::abort();
}

void use(const Model<double>& model) {
  const Matrix rows = detail::probe_rows(model.encoding(), 4);
  expect(model.assess(rows).value.rows() == 4);
  expect(model.explain(rows.row(0)).jacobian.cols() == model.inputs());
  expect(!model.summary().empty());
}

template <class Attempt>
void allow_error(const Attempt& attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    expect(*error.what() != '\0');
  }
}

/// Chance will not mend a checksum or a self-check, so this does.
void open_resealed(std::string_view text) {
  detail::JsonLimits::check(text);
  const detail::Json document = detail::Json::parse(text);
  if (!document.contains("content")) return;
  detail::Json content = document["content"];
  allow_error([&] {
    detail::network_from_json(detail::seal("mlp", content), activation_table<Logistic>, nullptr);
  });
  if (content.contains("self_check") && content["self_check"].is_object())
    content["self_check"]["tolerance"] = huge;
  const Model<double> model = model_from_json(detail::seal("model", content));
  use(model);
  const std::string saved = model_to_json(model);
  try {
    expect(model_to_json(model_from_json(saved)) == saved);
  } catch (const Error&) {
    std::abort();
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  allow_error([&] { use(model_from_json(text)); });
  allow_error([&] { open_resealed(text); });
  return 0;
}
