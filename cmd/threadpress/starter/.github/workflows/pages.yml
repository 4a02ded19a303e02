# Fetches the lists in content/site.toml, and publishes them on GitHub Pages.
# Once, in the repository: Settings > Pages > Source: "GitHub Actions".
#
# Two secrets are optional (Settings > Secrets and variables > Actions):
#   THREADPRESS_PASSWORD  for a fetch URL that names a user.
#   MAIL_GIT              a private repository to keep the mail in, with a token
#                         that can write to it: https://TOKEN@github.com/YOU/NAME
name: Pages

env:
  # The git URL of threadpress, and the commit or tag to use. To upgrade, change
  # the second. A branch would not be followed, since the binary is cached.
  THREADPRESS_GIT: ""
  THREADPRESS_REF: ""

  # The branch that keeps the fetched mail. It has one commit and no history, so
  # mail that a list's server deletes is gone from it too.
  MAIL_BRANCH: threadpress-mail

  GIT_AUTHOR_NAME: github-actions[bot]
  GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
  GIT_COMMITTER_NAME: github-actions[bot]
  GIT_COMMITTER_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com

on:
  push:
    branches: [main, master]
  schedule:
    - cron: "23 * * * *" # every hour
  workflow_dispatch:
    inputs:
      force:
        description: Publish even if nothing changed, much mail would vanish, or hidden things would show
        type: boolean
        default: false

permissions:
  contents: write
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
      # A run that waited for another must start from what that one committed.
      - id: checkout
        uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}

      - id: binary
        uses: actions/cache/restore@v6
        with:
          path: .generator/threadpress
          key: threadpress-${{ runner.arch }}-${{ env.THREADPRESS_REF }}

      - name: Get threadpress
        if: steps.binary.outputs.cache-hit != 'true'
        run: |
          for name in THREADPRESS_GIT THREADPRESS_REF; do
            if [ -z "${!name}" ]; then
              echo "::error::Set $name at the top of .github/workflows/pages.yml."
              exit 1
            fi
          done
          git clone --quiet --no-checkout -- "$THREADPRESS_GIT" .generator/source
          git -C .generator/source checkout --quiet "$THREADPRESS_REF" --

      - if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false

      - name: Compile threadpress
        if: steps.binary.outputs.cache-hit != 'true'
        run: go build -C .generator/source -o ../threadpress ./cmd/threadpress

      - if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: .generator/threadpress
          key: threadpress-${{ runner.arch }}-${{ env.THREADPRESS_REF }}

      # With the last site at hand, a build writes only what changed.
      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: |
            .cache
            public
          key: site-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: site-

      - name: Restore the mail
        id: restore
        env:
          MAIL_GIT: ${{ secrets.MAIL_GIT }}
        run: |
          # Git must not change a byte of the mail, whatever .gitattributes says.
          mkdir -p .git/info
          echo "/content/*/from-*/** -text -filter -ident" >>.git/info/attributes
          get() { # the remote, and the ref for its branch of mail if it has one
            local remote=$1 ref=$2 head
            shift 2
            head=$(git "$@" ls-remote -- "$remote" "refs/heads/$MAIL_BRANCH")
            if [ -n "$head" ]; then git "$@" fetch --quiet --depth 1 -- "$remote" "refs/heads/$MAIL_BRANCH:$ref"; fi
          }
          get origin refs/mail/here
          # The option keeps this repository's token from taking the place of MAIL_GIT's.
          if [ -n "$MAIL_GIT" ]; then get "$MAIL_GIT" refs/mail/private -c "http.$GITHUB_SERVER_URL/.extraheader="; fi

          if [ -f .cache/mail.tar ]; then
            tar -xf .cache/mail.tar
          elif kept=$(git rev-parse -q --verify refs/mail/private || git rev-parse -q --verify refs/mail/here); then
            git archive "$kept" | tar -x
          fi
          # The site's record lets a build refuse to lose mail or to show what was hidden.
          if [ -f .published/record ] && [ ! -f public/.threadpress ]; then
            mkdir -p public
            cp .published/record public/.threadpress
          fi

      # A list that fails must not hold up the others, so the last step reports it.
      # A first fetch that runs out of time goes on in the next run.
      - name: Fetch new mail
        id: fetch
        continue-on-error: true
        env:
          THREADPRESS_PASSWORD: ${{ secrets.THREADPRESS_PASSWORD }}
        run: timeout 4h .generator/threadpress fetch --if-any

      - id: pages
        uses: actions/configure-pages@v6

      - name: Build the site
        id: build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
          FORCE: ${{ inputs.force || false }}
        run: |
          .generator/threadpress build --host github-pages --base-url "$BASE_URL" --cache .cache --force="$FORCE" \
            --withheld "$RUNNER_TEMP/withheld"
          (cd public && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum) >"$RUNNER_TEMP/digest"

          # Pages may ignore a second deploy of one commit. So each deploy is followed
          # by a new commit, and a run that was started for an older one leaves its
          # changes to the next.
          if [ "$FORCE" != true ] && cmp --silent "$RUNNER_TEMP/digest" .published/digest; then
            echo "The site has not changed."
          elif [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ] || [ "$GITHUB_EVENT_NAME $GITHUB_RUN_ATTEMPT" = "push 1" ]; then
            echo deploy=true >>"$GITHUB_OUTPUT"
          else
            echo "::notice::This run's commit may have been deployed before. The next run will deploy."
          fi

      # Mail goes to a public repository only if a build has just said that the
      # site withholds nothing of it.
      - name: Keep the mail
        id: keep
        if: always() && steps.restore.outcome == 'success'
        env:
          MAIL_GIT: ${{ secrets.MAIL_GIT }}
          PRIVATE: ${{ github.event.repository.private }}
        run: |
          export GIT_INDEX_FILE=$RUNNER_TEMP/mail-index
          git ls-files -z --others ':(glob)content/*/from-*/**' ':(glob)content/*/.fetch.json' | git update-index -z --add --stdin
          if [ -z "$(git ls-files)" ]; then exit 0; fi
          tree=$(git write-tree)
          put() { # the remote, and the ref of what it has
            local remote=$1 ref=$2
            shift 2
            if [ "$tree" != "$(git rev-parse -q --verify "$ref^{tree}")" ]; then
              git "$@" push --quiet --force -- "$remote" "$(git commit-tree -m "Fetched mail" "$tree"):refs/heads/$MAIL_BRANCH"
            fi
          }
          here=$(git for-each-ref refs/mail/here)
          cached=$(cat .cache/mail.tree 2>/dev/null || true)

          if [ -n "$MAIL_GIT" ]; then
            put "$MAIL_GIT" refs/mail/private -c "http.$GITHUB_SERVER_URL/.extraheader="
            if [ -n "$here" ]; then git push --quiet --delete origin "$MAIL_BRANCH"; fi
            rm -f .cache/mail.*
          elif [ "$PRIVATE" = true ] || grep -qsx nothing "$RUNNER_TEMP/withheld"; then
            put origin refs/mail/here
            rm -f .cache/mail.*
          else
            mkdir -p .cache
            git archive "$tree" >.cache/mail.tar
            echo "$tree" >.cache/mail.tree
            if [ -f "$RUNNER_TEMP/withheld" ]; then
              echo "::warning::The site withholds $(cat "$RUNNER_TEMP/withheld"). So new mail is kept only in the Actions cache, and fetched again if that is lost. To keep it for good, set the secret MAIL_GIT."
              if [ -n "$here" ]; then echo "::warning::The public branch $MAIL_BRANCH still has the earlier mail. Set MAIL_GIT to move it, or delete the branch if the lists' servers have it all."; fi
            fi
          fi
          if [ "$cached" != "$(cat .cache/mail.tree 2>/dev/null)" ]; then echo cache=true >>"$GITHUB_OUTPUT"; fi

      - if: steps.build.outputs.deploy == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: public

      - id: deploy
        if: steps.build.outputs.deploy == 'true'
        uses: actions/deploy-pages@v5

      # GitHub stops a schedule after 60 days with no activity, so a quiet list gets
      # a commit each month. A push with the workflow's own token starts no run.
      - name: Record the run
        if: always() && steps.checkout.outcome == 'success'
        env:
          DEPLOY: ${{ steps.deploy.outcome }}
        run: |
          if [ "$DEPLOY" = success ]; then
            mkdir -p .published
            cp "$RUNNER_TEMP/digest" .published/digest
            cp public/.threadpress .published/record
            git add --force .published
            git commit --quiet --allow-empty -m "Publish the archive"
          elif [ $(($(date +%s) - $(git log -1 --format=%ct))) -gt $((30 * 24 * 3600)) ]; then
            git commit --quiet --allow-empty -m "Keep the schedule running"
          else
            exit 0
          fi
          if ! git push --quiet origin "HEAD:$GITHUB_REF"; then
            git pull --quiet --rebase --autostash origin "$GITHUB_REF"
            git push --quiet origin "HEAD:$GITHUB_REF"
          fi

      - if: always() && steps.restore.outcome == 'success' && (steps.build.outputs.deploy == 'true' || steps.keep.outputs.cache == 'true' || steps.cache.outputs.cache-matched-key == '')
        uses: actions/cache/save@v6
        with:
          path: |
            .cache
            public
          key: site-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Report a fetch that failed
        if: steps.fetch.outcome == 'failure'
        run: |
          echo "::error::Not every list was fetched; see the step \"Fetch new mail\". The site has all the mail so far."
          exit 1
