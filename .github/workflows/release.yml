name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        # The program needs a glibc no older than that of the system that built it.
        include:
          - { platform: linux-x64, system: ubuntu-22.04 }
          - { platform: linux-arm64, system: ubuntu-22.04-arm }
          - { platform: darwin-arm64, system: macos-15 }
          - { platform: darwin-x64, system: macos-15-intel }
          - { platform: win32-x64, system: windows-2025 }
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run package
      - run: node --test tests/cli/portable.test.mjs tests/undo/scenarios.test.mjs
      - name: Name each package after its platform
        run: |
          name="turnback-$(node -p 'require("./package.json").version')"
          mkdir assets
          mv "dist/$name.tgz" "assets/$name-$PLATFORM.tgz"
          mv "dist/$name.vsix" "assets/$name-$PLATFORM.vsix"
          mv dist/turnback-cli-*.tgz assets
      - name: Add the plugins, which are the same on every platform
        if: matrix.platform == 'linux-x64'
        working-directory: dist
        run: |
          for plugin in *; do
            if [ -d "$plugin" ]; then tar -czf "../assets/$plugin.tgz" "$plugin"; else mv "$plugin" ../assets; fi
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: assets

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." -- * "$RUNNER_TEMP/SHA256SUMS"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
