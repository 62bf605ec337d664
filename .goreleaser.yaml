# Run by `make dist`, which sets the variables and writes the files in .tools/share.
version: 2
project_name: deskhand

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/deskhand
    env: [CGO_ENABLED=0]
    goos: [darwin, linux]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["{{ .Env.LDFLAGS }}"]

archives:
  - name_template: "deskhand_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files:
      - LICENSE
      - "*.md"
      - docs/*
      - { src: .tools/share, dst: share }

nfpms:
  - formats: [deb]
    file_name_template: "deskhand_{{ .Version }}_{{ .Arch }}"
    maintainer: The Deskhand authors
    license: MIT
    section: utils
    description: |-
      let an AI agent see and operate desktop applications
      Deskhand reads windows as text, acts on their elements and reports what
      changed, from a shell or over the Model Context Protocol.
    dependencies: [at-spi2-core, dbus, fonts-dejavu-core, openbox, util-linux, xvfb]
    recommends: [mousepad, fonts-noto-cjk, fonts-noto-color-emoji, tesseract-ocr, tesseract-ocr-eng]
    contents:
      - { src: .tools/share, dst: /usr/share, type: tree }
      - { src: docs/*, dst: /usr/share/doc/deskhand/docs/ }
      - { src: "*.md", dst: /usr/share/doc/deskhand/ }
      - { src: LICENSE, dst: /usr/share/doc/deskhand/copyright }

checksum:
  name_template: SHA256SUMS

changelog:
  disable: true
