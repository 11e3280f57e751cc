; What the parser gave up on, or had to invent. Only run on a tree that has errors.
(ERROR) @error
(MISSING) @error
