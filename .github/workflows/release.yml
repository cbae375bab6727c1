# See docs/releasing.md.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

env:
  FAULTLINE_REPOSITORY: ${{ github.repository }}

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  npm:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
      id-token: write
    outputs:
      published: ${{ steps.changesets.outputs.published }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - run: npm run setup
      - id: changesets
        name: Open the version pull request, or publish once it is merged
        uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          # The action writes it to the user's .npmrc, where pnpm finds it.
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  bundle:
    needs: npm
    if: needs.npm.outputs.published == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - run: npm run bundle
      - name: Attach the bundle to the umbrella's release
        run: |
          version=$(jq -r .version apps/faultline/package.json)
          gh release upload "faultline-mcp@$version" dist/faultline.mcpb --clobber
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}

  mcp-registry:
    needs: npm
    if: needs.npm.outputs.published == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: node scripts/release/stamp.mjs
      - name: Install mcp-publisher
        run: gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar xz mcp-publisher
        env:
          GH_TOKEN: ${{ secrets.GITHUB_TOKEN }}
      - name: Publish each server.json
        run: |
          ./mcp-publisher login github-oidc
          node scripts/release/list-servers.mjs ./mcp-publisher
