#pragma once

#include <cstdint>
#include <string>

namespace holdout {

// A new, empty folder that is removed with the object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string Path(const std::string& name) const { return path_ + "/" + name; }

  // Returns the file's path.
  std::string Write(const std::string& name, const std::string& content) const;

  // The content of every file below the folder, one after the other.
  std::string AllBytes() const;

 private:
  std::string path_;
};

std::string ReadFile(const std::string& path);

// Columns id (from 1), age (id modulo 100), plan ('premium' for every fourth id, else 'basic') and
// churned (true for every fifth id).
std::string CustomersCsv(int64_t rows);

}  // namespace holdout
