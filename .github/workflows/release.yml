name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, so that the binary asks for an old C library.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: cargo install --locked --path . --root dist
      - name: Run the demo, which has to find its one bug
        run: |
          dist/bin/callmemaybe gen corpus/demo --sequences 2000 || [ $? = 1 ]
          test -n "$(find callmemaybe-out/errors -name '*.java')"
      - name: Pack
        env:
          NAME: callmemaybe-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          mkdir "$NAME" "$NAME/completions"
          cp dist/bin/* LICENSE README.md "$NAME"
          cp models/README.md "$NAME/MODEL.md"
          for shell in bash zsh fish powershell; do
            dist/bin/callmemaybe completions $shell > "$NAME/completions/callmemaybe.$shell"
          done
          tar czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: "*.tar.gz"

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes -- *.tar.gz SHA256SUMS
