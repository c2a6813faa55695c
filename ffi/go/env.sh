# Makes `go` use a build directory's libraries. Source it with $root and $build set to absolute paths.
export PKG_CONFIG_PATH="$build/meson-uninstalled"
export LD_LIBRARY_PATH="$build:$build/ir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PATH="$build/tools/cli:$PATH"
export CGO_ENABLED=1

# Go's build cache watches neither pkg-config's answer nor headers outside the package.
digest=$({ echo "$build" && cat "$root"/runtime/include/noderef/c/*.h; } | cksum | cut -d' ' -f1)
export CGO_CPPFLAGS="-DNRGO_BUILD=$digest"
