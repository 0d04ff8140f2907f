Checks: >
  -*,
  bugprone-*,
  -bugprone-easily-swappable-parameters,
  -bugprone-unchecked-optional-access,
  -bugprone-reserved-identifier,
  misc-unused-using-decls,
  misc-redundant-expression,
  modernize-use-nullptr,
  modernize-use-override,
  performance-*,
  -performance-enum-size,
  readability-container-contains,
  readability-container-size-empty,
  readability-duplicate-include,
  readability-misleading-indentation,
  readability-simplify-boolean-expr
WarningsAsErrors: '*'
HeaderFilterRegex: '^(\./)?(cli|conformance|core|protocols|recorder|replayer|simulator|tools)/'
