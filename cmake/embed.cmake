# Files that are compiled into the library.
