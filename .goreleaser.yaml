# "goreleaser release --snapshot --clean" builds the archives into dist/.
version: 2
project_name: threadpress

builds:
  - main: ./cmd/threadpress
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }} -X main.releaseRepository={{ .GitURL }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README*
      - docs/*
      - LICENSE*

checksum:
  name_template: checksums.txt
