name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: ./release
      - name: Run the demo, which has to find its one bug
        run: |
          tar xzf target/dist/*.tar.gz
          callmemaybe-v*/callmemaybe gen corpus/demo --sequences 2000 || [ $? = 1 ]
          test -n "$(find callmemaybe-out/errors -name '*.java')"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: target/dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
      - name: Join the repositories, which differ in their binaries
        run: |
          mv -- */*.tar.gz .
          for part in */repository; do cp -r "$part" .; done
          tar czf "callmemaybe-$GITHUB_REF_NAME-repository.tar.gz" repository
          sha256sum -- *.tar.gz > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes -- *.tar.gz SHA256SUMS
