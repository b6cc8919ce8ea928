// The reference pages' code, which needs users' files: it is compiled but not run.

#include <accrete/accrete.hpp>
#include <iostream>
// clang-format off
#include <accrete/io/model_file.hpp>

#include <accrete/io/table.hpp>

#include <accrete/io/atomic_file.hpp>
#include <accrete/io/export_c.hpp>
#include <accrete/io/export_onnx.hpp>  // needs protozero
// clang-format on

double use_files(const Eigen::MatrixXd& X, const Eigen::MatrixXd& Y,
                 const accrete::Mlp<double>& net) {
  accrete::check_writable("pump.json");  // before the long work, not after it
  accrete::save_model(accrete::fit(X, Y), "pump.json");
  accrete::Model<double> model = accrete::load_model("pump.json");  // or load_model<float>

  accrete::save_mlp(net, "net.json", {"speed", "load"}, {"torque"});  // the names are optional
  accrete::MlpNames names;
  auto again = accrete::load_mlp<double, accrete::Tanh>("net.json", &names);

  accrete::write_file("gas.h",
                      accrete::export_c(model.parts(), {.name = "gas", .single_precision = true}));
  accrete::write_file("gas.onnx", accrete::export_onnx(model.parts()));

  accrete::Table table = accrete::read_table("sensors.csv", {.missing = {"-200"}});
  for (const std::string& note : table.notes) std::cerr << note << '\n';  // what was decided
  const accrete::Vector& co = table.use("CO(GT)").values;                 // NaN where missing
  std::vector<accrete::Index> inputs = table.select("PT08*,T,RH");
  accrete::Vector seconds = table.times("Date,Time");

  return co[0] + seconds[0] + static_cast<double>(again.inputs() + inputs[0]);
}
