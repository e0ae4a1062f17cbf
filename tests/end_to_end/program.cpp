#include "end_to_end/program.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "support/files.h"

namespace weft::test {
namespace {

std::string for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

Outcome weft(const Words& arguments, const std::string& input) {
  const ScratchFolder folder;
  std::string command = for_shell(WEFT_PROGRAM);
  for (const std::string& argument : arguments) command += " " + for_shell(argument);
  command += " <" + for_shell(folder.write("in", input)) + " >" + for_shell(folder.path() / "out") +
             " 2>" + for_shell(folder.path() / "err");
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read_file(folder.path() / "out"), read_file(folder.path() / "err")};
}

double Results::operator[](const std::string& pointer) const {
  return json.at_pointer(pointer).to_number<double>();
}

std::string Results::text(const std::string& pointer) const {
  const boost::json::value& value = json.at_pointer(pointer);
  return value.is_string() ? std::string(value.get_string()) : serialize(value);
}

std::string Results::essence(bool with_data_check) const {
  boost::json::object rest = json.as_object();
  rest["config"] = rest["run"] = nullptr;
  for (boost::json::value& collective : rest["collectives"].as_array()) {
    if (!with_data_check) collective.at("wrong") = collective.at("digest") = nullptr;
  }
  return serialize(rest);
}

Results run_file(const std::string& file, const Words& settings, int status) {
  Words arguments{"run", file, "--json"};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  const Outcome outcome = weft(arguments);
  EXPECT_EQ(outcome.status, status) << testing::PrintToString(settings) << "\n" << outcome.err;
  return {boost::json::parse(outcome.out)};
}

Results run(const Words& settings, int status) {
  const ScratchFolder folder;
  return run_file(folder.write("s.yaml", "weft: 1\n"), settings, status);
}

Results run_bound(const Words& settings) { return run(settings + Words{"workload.library=none"}); }

std::string refusal_of(const Words& settings) {
  const ScratchFolder folder;
  Words arguments{"check", folder.write("s.yaml", "weft: 1\n")};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  const Outcome outcome = weft(arguments);
  EXPECT_EQ(outcome.status, 2) << testing::PrintToString(settings);
  return outcome.err;
}

double most_of(const std::string& counter, const std::string& folder) {
  std::istringstream rows(read_file(folder + "/counters.csv"));
  double most = 0;
  for (std::string row; std::getline(rows, row);) {
    if (row.find("," + counter + ",") != std::string::npos)
      most = std::max(most, std::stod(row.substr(row.rfind(',') + 1)));
  }
  return most;
}

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace weft::test
