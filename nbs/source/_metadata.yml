# Source pages would bury the manual in every search.
search: false
