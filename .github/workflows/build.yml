name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # The workspace's `rust-version`. A newer Clippy would fail a change for lints that it did not bring.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/wits
            ~/.cache/godot-official
          key: test-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: test-${{ env.RUSTUP_TOOLCHAIN }}-
      - run: .ci/run

  libraries:
    strategy:
      fail-fast: false
      matrix:
        # A system with no `target` is the runner's own, and plays a level.
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: windows-x86_64, runner: windows-2025 }
          - { system: macos-arm64, runner: macos-15 }
          - { system: macos-x86_64, runner: macos-15-intel }
          - { system: android-arm64, runner: ubuntu-24.04, target: aarch64-linux-android }
          - { system: android-x86_64, runner: ubuntu-24.04, target: x86_64-linux-android }
          - { system: ios-arm64, runner: macos-15, target: aarch64-apple-ios }
          - { system: web-threads, runner: ubuntu-24.04, target: wasm32-unknown-emscripten }
          - { system: web-nothreads, runner: ubuntu-24.04, target: wasm32-unknown-emscripten }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      # Incremental builds optimise less.
      CARGO_INCREMENTAL: 0
      # For smaller libraries, as xtask sets for a system that is not the runner's own.
      CARGO_PROFILE_RELEASE_LTO: "true"
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # That of Godot 4.6's own web builds.
      EMSCRIPTEN_VERSION: 4.0.11
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - if: matrix.target
        run: rustup target add ${{ matrix.target }}
      - name: Install Emscripten
        if: startsWith(matrix.system, 'web')
        working-directory: ${{ runner.temp }}
        run: |
          rustup component add rust-src
          git clone --depth 1 https://github.com/emscripten-core/emsdk
          emsdk/emsdk install "$EMSCRIPTEN_VERSION"
          emsdk/emsdk activate "$EMSCRIPTEN_VERSION"
          echo "$PWD/emsdk/upstream/emscripten" >>"$GITHUB_PATH"
      # A library needs a C library as new as the one that it was linked with. Debian 10 has glibc 2.28.
      - name: Build with an old C library
        if: startsWith(matrix.system, 'linux')
        run: >
          docker run --rm --user "$(id -u):$(id -g)" --volume "$HOME:$HOME" --workdir "$PWD"
          --env HOME --env PATH --env RUSTUP_TOOLCHAIN --env CARGO_INCREMENTAL
          --env CARGO_PROFILE_RELEASE_LTO --env CARGO_PROFILE_RELEASE_CODEGEN_UNITS
          buildpack-deps:buster cargo xtask build
      - if: ${{ !startsWith(matrix.system, 'linux') }}
        run: cargo xtask build ${{ matrix.system }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: addons/wits/bin
          if-no-files-found: error
      - name: Play a level with the library
        if: ${{ !matrix.target }}
        run: cargo xtask test test_top_down

  package:
    needs: libraries
    # For lipo.
    runs-on: macos-15
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - uses: actions/download-artifact@v7
        with:
          path: libraries
      - name: Gather the libraries
        run: |
          mkdir -p addons/wits/bin
          cp libraries/{linux,windows,android,ios,web}-*/* addons/wits/bin
          for file in libwits.macos.editor.dylib libwits.macos.template.dylib; do
            lipo -create libraries/macos-*/"$file" -output "addons/wits/bin/$file"
            codesign --force --sign - "addons/wits/bin/$file"
          done
      - name: Check that each library that the extension lists is there
        working-directory: addons/wits
        run: grep -o 'bin/[^"]*' wits.gdextension | xargs ls
      - run: cargo xtask package --no-build
      - uses: actions/upload-artifact@v6
        with:
          name: wits
          path: target/package/wits.zip
          if-no-files-found: error

  # The Asset Library needs a lasting link to the zip itself, and an artifact is a zip of it that expires.
  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: wits
      - run: gh release create "$GITHUB_REF_NAME" wits.zip --draft --verify-tag --title "Wits $GITHUB_REF_NAME" --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
