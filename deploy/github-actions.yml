# Copy this to .github/workflows/callmemaybe.yml, and set the repository variable CALLMEMAYBE_GIT to where the tool is cloned from.
name: callmemaybe

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tool:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - run: cargo install --locked --git "$SOURCE" callmemaybe --root tool
        env:
          SOURCE: ${{ vars.CALLMEMAYBE_GIT }}
      - uses: actions/upload-artifact@v6
        with:
          name: tool
          path: tool/bin/callmemaybe
          retention-days: 1

  shard:
    needs: tool
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/download-artifact@v7
        with:
          name: tool
          path: ${{ runner.temp }}
      - name: Generate
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Status 1 means a bug, which the last job reports.
        run: |
          chmod +x "$RUNNER_TEMP/callmemaybe"
          "$RUNNER_TEMP/callmemaybe" gen --shard "$SHARD" --time-limit 600 --out "$RUNNER_TEMP/shard" || [ $? = 1 ]
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          include-hidden-files: true
          retention-days: 1

  merge:
    needs: shard
    # After a shard has failed too, so that merge can name it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: ${{ runner.temp }}/artifacts
      - name: Merge
        run: |
          chmod +x "$RUNNER_TEMP/artifacts/tool/callmemaybe"
          "$RUNNER_TEMP/artifacts/tool/callmemaybe" merge "$RUNNER_TEMP"/artifacts/shard-* --out callmemaybe-out
      - if: ${{ !cancelled() && hashFiles('callmemaybe-out/report.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: callmemaybe-out/report.sarif
          category: callmemaybe
      - if: ${{ !cancelled() && hashFiles('callmemaybe-out/report.json') != '' }}
        uses: actions/upload-artifact@v6
        with:
          name: callmemaybe
          path: callmemaybe-out
          include-hidden-files: true
