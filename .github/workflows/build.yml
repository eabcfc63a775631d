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
        include:
          # An older C library lets the extension load on more systems.
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-arm64, runner: ubuntu-22.04-arm }
          - { name: windows-x86_64, runner: windows-2022 }
          - { name: macos-arm64, runner: macos-15 }
          - { name: macos-x86_64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      # Incremental builds optimise less.
      CARGO_INCREMENTAL: 0
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - run: cargo xtask build
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: addons/wits/bin
          if-no-files-found: error
      - name: Play a level with the library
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
          cp libraries/linux-*/* libraries/windows-*/* addons/wits/bin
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
