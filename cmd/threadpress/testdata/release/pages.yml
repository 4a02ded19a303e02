# Builds the archive and publishes it on GitHub Pages.
# Once, in the repository: Settings > Pages > Source: "GitHub Actions".
name: Pages

env:
  # Required: the git URL that you got threadpress from, or of your copy of it.
  THREADPRESS_GIT: ""
  # The tag, branch or commit to use. HEAD follows the newest.
  THREADPRESS_REF: HEAD

  # Mail to fetch into content/fetched/ before each build: a name and a URL to
  # a line. A name that ends in .git mirrors an epoch of a public-inbox. Fetch
  # rather than commit an mbox that may pass GitHub's 100 MB, or that holds
  # what the site hides: mail in a public repository is public.
  FETCH: |
    # list.mbox.gz  https://lists.example.org/list.mbox.gz
    # 0.git         https://inbox.example.org/list/0

on:
  push:
    branches: [main, master]
  schedule:
    - cron: "23 * * * *" # every hour
  workflow_dispatch:
    inputs:
      force:
        description: Publish even if much mail would vanish, or hidden things would show
        type: boolean
        default: false

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

defaults:
  run:
    shell: bash

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Get threadpress
        run: |
          if [ -z "$THREADPRESS_GIT" ]; then
            echo "::error::Set THREADPRESS_GIT at the top of .github/workflows/pages.yml."
            exit 1
          fi
          git init --quiet .generator
          git -C .generator fetch --quiet --depth 1 -- "$THREADPRESS_GIT" "$THREADPRESS_REF"
          git -C .generator checkout --quiet FETCH_HEAD

      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache-dependency-path: .generator/go.sum

      - name: Compile threadpress
        run: go build -C .generator -o "$RUNNER_TEMP/threadpress" ./cmd/threadpress

      # The last site comes back with the cache. An update then writes only what
      # changed, and can refuse to publish a site that has lost its mail.
      - uses: actions/cache@v6
        with:
          path: |
            .cache
            public
            content/fetched
          key: site-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: site-

      - name: Fetch mail
        run: |
          # Only what FETCH still names is taken over from the last run.
          last=$RUNNER_TEMP/fetched
          if [ -d content/fetched ]; then mv content/fetched "$last"; fi
          while read -r name url; do
            case $name in "" | "#"*) continue ;; esac
            to=content/fetched/$name
            mkdir -p "$(dirname "$to")"
            case $name in
            *.git)
              if [ -d "$last/$name" ]; then mv "$last/$name" "$to"; else git init --quiet --bare "$to"; fi
              git -C "$to" fetch --quiet --prune -- "$url" "+refs/heads/*:refs/heads/*"
              ;;
            *)
              curl --fail --silent --show-error --location --retry 3 --output "$to" --url "$url"
              ;;
            esac
          done <<<"$FETCH"

      - id: pages
        uses: actions/configure-pages@v6

      - name: Build the site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
          FORCE: ${{ inputs.force || false }}
        run: |
          "$RUNNER_TEMP/threadpress" build --host github-pages --base-url "$BASE_URL" --cache .cache --force="$FORCE"

      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

      - id: deploy
        uses: actions/deploy-pages@v5

      # Pages is reported to keep the old site, at times, when one commit is
      # deployed twice: https://github.com/actions/deploy-pages/issues/383
      - name: Check that the new mail is live
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          for pause in 0 10 30; do
            sleep "$pause"
            if curl --fail --silent --location "${BASE_URL%/}/all/new.atom" | cmp --silent - public/all/new.atom; then exit 0; fi
          done
          echo "::warning::Pages does not serve the new site yet. If that lasts, push any commit."
