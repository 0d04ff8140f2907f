// A schema file with all that it imports, parsed.
//
//   Result<Schema> schema = Schema::Load("game.wire", read_file);
//   Status valid = Validate(*schema, natives);                      // compiler.h
//   Result<Program> program = Compile(*schema, /*version=*/3, natives);
#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "core/base/embedded_file.h"
#include "core/base/function_ref.h"
#include "core/base/result.h"
#include "core/schema/mistake.h"

namespace wiretape::schema {

// Its words point into its own texts, so it can be moved but not copied.
class Schema {
 public:
  // Gives the text of a file. An import's path is joined to the folder of the file that has it.
  using ReadFile = FunctionRef<Result<std::string>(const std::string& path)>;

  // A file is read once, however often it is imported. An error is "FILE:LINE:COLUMN: CAUSE".
  static Result<Schema> Load(const std::string& path, ReadFile read);

  // The same for files of one folder, which are found by their names alone.
  static Result<Schema> Load(const std::string& path, std::span<const EmbeddedFile> files);

  // The same for a user's schema, which imports nothing, and is of version 1 unless it says more.
  static Result<Schema> LoadUsers(const std::string& path, std::string text);

  bool is_users() const { return is_users_; }
  const Declarations& declarations() const { return declarations_; }

  // Where to put a mistake that is about no word.
  Word start() const { return Word(files_.front().text).substr(0, 0); }

  // Ascending.
  const std::vector<int>& versions() const { return versions_; }

  // Those of a file come after those of its imports.
  const std::vector<Statement>& statements() const { return statements_; }

  // The mistake with its place. Its word must be one of this schema's.
  std::unexpected<Error> Explain(const FirstMistake& mistake) const;

  // "FILE:LINE:COLUMN"
  std::string PlaceOf(Word word) const;

 private:
  struct File {
    std::string path;
    std::string text;
  };

  Schema() = default;
  void Add(File file, ReadFile read, int depth, FirstMistake& mistake);
  // Call it when all files are added.
  void Complete(FirstMistake& mistake);

  std::list<File> files_;  // A list never moves its items, so words stay valid.
  std::vector<int> versions_;
  std::vector<Statement> statements_;
  Declarations declarations_;
  bool is_users_ = false;
};

}  // namespace wiretape::schema
