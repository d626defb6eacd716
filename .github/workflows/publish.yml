name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

concurrency: publish

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - name: Publish only once _config.yml gives the site an address
        id: site
        run: echo "address=$(yq '.html.baseurl // ""' _config.yml)" >> "$GITHUB_OUTPUT"
      - if: steps.site.outputs.address != ''
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - if: steps.site.outputs.address != ''
        uses: actions/setup-node@v5
        with:
          node-version: "22"
      # The build succeeds without the exercises' runtime, but a published site must have it.
      - if: steps.site.outputs.address != ''
        run: make book && test -d _build/html/_static/python
      # A branch, and not a Pages artifact, because Colab and Binder read the notebooks from it.
      - if: steps.site.outputs.address != ''
        uses: peaceiris/actions-gh-pages@v4
        with:
          github_token: ${{ secrets.GITHUB_TOKEN }}
          publish_branch: gh-pages
          publish_dir: _build/html
          force_orphan: true
