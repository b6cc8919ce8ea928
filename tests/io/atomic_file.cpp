#include "accrete/io/atomic_file.hpp"

#include "io/folder.hpp"
#include "support/catch.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#endif

TEST_CASE("write_file creates and replaces, and leaves nothing else") {
  const TemporaryFolder folder;
  accrete::check_writable(folder / "a");
  CHECK(folder.entries() == 0);
  accrete::write_file(folder / "a", "a long first text");
  accrete::check_writable(folder / "a");
  CHECK(bytes_of(folder / "a") == "a long first text");
  const std::string binary("\r\n\0\n", 4);
  accrete::write_file(folder / "a", binary);
  CHECK(bytes_of(folder / "a") == binary);
  CHECK(folder.entries() == 1);
}

TEST_CASE("paths that cannot be written are named") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(accrete::check_writable(folder / "absent" / "a"), mentions("absent"));
  CHECK_THROWS_WITH(accrete::check_writable(folder.path), mentions("directory"));
  CHECK_THROWS_AS(accrete::check_writable(""), accrete::Error);
  CHECK_THROWS_AS(accrete::write_file(folder / "absent" / "a", "x"), accrete::Error);
}

#ifndef _WIN32

TEST_CASE("a write that fails half way leaves the old file") {
  const TemporaryFolder folder;
  accrete::write_file(folder / "a", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    accrete::write_file(folder / "a", std::string(1000, 'x'));
  } catch (const accrete::Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, mentions("cannot write"));
  CHECK(bytes_of(folder / "a") == "old");
  CHECK(folder.entries() == 1);
}

TEST_CASE("links and permissions survive a replacement") {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  fs::create_symlink("target", folder / "link");
  accrete::write_file(folder / "link", "first");
  const auto permissions = GENERATE(fs::perms{0600}, fs::perms{0666});
  fs::permissions(folder / "target", permissions);
  accrete::write_file(folder / "link", "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(bytes_of(folder / "target") == "second");
  CHECK(fs::status(folder / "target").permissions() == permissions);

  fs::create_symlink("loop", folder / "loop");
  CHECK_THROWS_AS(accrete::write_file(folder / "loop", "x"), accrete::Error);
}

TEST_CASE("pipes and open descriptors are written to, not replaced") {
  const TemporaryFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  accrete::check_writable(folder / "pipe");
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  accrete::write_file(folder / "pipe", "abc");
  char received[8] = {};
  CHECK(read(reader, received, sizeof received) == 3);
  close(reader);

  accrete::write_file(folder / "log", "before ");
  const int log = open((folder / "log").c_str(), O_WRONLY | O_APPEND);
  accrete::write_file("/dev/fd/" + std::to_string(log), "after");
  close(log);
  CHECK(bytes_of(folder / "log") == "before after");
}

#endif
