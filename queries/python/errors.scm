; What the parser gave up on. Only run on a tree that has errors.
(ERROR) @error
