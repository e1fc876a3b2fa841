# goreleaser release --snapshot --clean
version: 2
project_name: registry

builds:
  - main: ./cmd/registry
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files: [README.md, docs, examples, deploy]

checksum:
  name_template: checksums.txt

# The archives are left in dist/: there is no public place for them yet.
release:
  disable: true
