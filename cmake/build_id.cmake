# Writes OUT, which defines what common/identity.h declares. The build's name is a digest of the
# compiler, the libraries and the sources, and not of where or when they were built.
set(digests "${TOOLS}")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 12 build)
file(WRITE "${OUT}" "#include \"common/identity.h\"
const char* const apex::kVersion = \"${VERSION}\";
const char* const apex::kBuild = \"${build}\";
")
