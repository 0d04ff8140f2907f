#include "core/schema/schema.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/base/text.h"
#include "core/schema/declarations.h"
#include "core/schema/parser.h"

namespace wiretape::schema {
namespace {

constexpr int kMaxImportDepth = 64;

std::string PathBeside(const std::string& importer, Word name) {
  return (std::filesystem::path(importer).parent_path() / name).lexically_normal();
}

}  // namespace

Result<Schema> Schema::Load(const std::string& path, ReadFile read) {
  Result<std::string> text = read(path);
  if (!text) return Forward(text);
  Schema schema;
  FirstMistake mistake;
  schema.Add({std::filesystem::path(path).lexically_normal(), std::move(*text)}, read, 0, mistake);
  schema.Complete(mistake);
  if (mistake.found()) return schema.Explain(mistake);
  if (schema.versions_.empty())
    return Fail("{}: it names no version; add a line such as: versions 1", path);
  return schema;
}

Result<Schema> Schema::LoadUsers(const std::string& path, std::string text) {
  const auto refuse = [](const std::string& /*path*/) -> Result<std::string> {
    return Fail("a schema must be one file, since traces carry it; paste the other one in");
  };
  Schema schema;
  schema.is_users_ = true;
  FirstMistake mistake;
  schema.Add({path, std::move(text)}, refuse, 0, mistake);
  if (schema.versions_.empty()) schema.versions_ = {1};
  schema.Complete(mistake);
  if (mistake.found()) return schema.Explain(mistake);
  return schema;
}

void Schema::Complete(FirstMistake& mistake) {
  std::ranges::sort(versions_);
  versions_.erase(std::ranges::unique(versions_).begin(), versions_.end());
  CompleteDeclarations(declarations_, versions_, statements_, mistake);
}

Result<Schema> Schema::Load(const std::string& path, std::span<const EmbeddedFile> files) {
  return Load(path, [&](const std::string& wanted) -> Result<std::string> {
    const auto file = std::ranges::find_if(files, [&](const EmbeddedFile& candidate) {
      return std::filesystem::path(candidate.path).filename() == wanted;
    });
    if (file == files.end()) return Fail("there is no file {}", Quoted(wanted));
    return std::string(file->text);
  });
}

void Schema::Add(File file, ReadFile read, int depth, FirstMistake& mistake) {
  const File& added = files_.emplace_back(std::move(file));
  FileSyntax syntax = Parse(added.text, mistake);
  for (const Word name : syntax.imports) {
    if (depth == kMaxImportDepth) {
      mistake.Report(name, "imports are nested deeper than the limit of {}", kMaxImportDepth);
    }
    if (mistake.found()) return;
    const std::string path = PathBeside(added.path, name);
    if (std::ranges::count(files_, path, &File::path) > 0) continue;
    Result<std::string> text = read(path);
    if (!text) return mistake.Report(name, "{}", text.error().message);
    Add({path, std::move(*text)}, read, depth + 1, mistake);
  }
  if (depth == 0) declarations_ = std::move(syntax.declarations);
  versions_.insert(versions_.end(), syntax.versions.begin(), syntax.versions.end());
  std::ranges::move(syntax.statements, std::back_inserter(statements_));
}

std::string Schema::PlaceOf(Word word) const {
  const std::less_equal<const char*> is_at_or_before;
  for (const auto& [path, text] : files_) {
    if (!is_at_or_before(text.data(), word.data()) ||
        !is_at_or_before(word.data(), text.data() + text.size())) {
      continue;
    }
    const std::string_view before = std::string_view(text).substr(0, word.data() - text.data());
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    return fmt::format("{}:{}:{}", Printable(path), std::ranges::count(before, '\n') + 1,
                       Utf16Length(line) + 1);
  }
  return Printable(files_.front().path);
}

std::unexpected<Error> Schema::Explain(const FirstMistake& mistake) const {
  return Fail("{}: {}", PlaceOf(mistake.word()), Printable(mistake.cause()));
}

}  // namespace wiretape::schema
