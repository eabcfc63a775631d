name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/wits
            ~/.cache/godot-official
          key: test-${{ hashFiles('Cargo.lock') }}
          restore-keys: test-
      - run: .ci/run

  libraries:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older C library lets the extension load on more systems.
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-arm64, runner: ubuntu-22.04-arm }
          - { name: windows-x86_64, runner: windows-2022 }
          - { name: macos-arm64, runner: macos-15 }
          - { name: macos-x86_64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      # Incremental builds optimise less.
      CARGO_INCREMENTAL: 0
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo xtask build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: addons/wits/bin
          if-no-files-found: error

  package:
    needs: libraries
    # For lipo.
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v4
        with:
          path: libraries
      - name: Gather the libraries
        run: |
          mkdir -p addons/wits/bin
          cp libraries/linux-*/* libraries/windows-*/* addons/wits/bin
          for file in libwits.macos.editor.dylib libwits.macos.template.dylib; do
            lipo -create libraries/macos-*/"$file" -output "addons/wits/bin/$file"
            codesign --force --sign - "addons/wits/bin/$file"
          done
      - run: cargo xtask package --no-build
      - uses: actions/upload-artifact@v4
        with:
          name: wits
          path: target/package/wits.zip
          if-no-files-found: error
