BasedOnStyle: Google
ColumnLimit: 100
DerivePointerAlignment: false
IncludeBlocks: Regroup
IncludeCategories:
  - { Regex: '^<.*\.(h|hpp)>$', Priority: 1 }
  - { Regex: '^<', Priority: 2 }
  - { Regex: '.*', Priority: 3 }
