version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - gosec
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G103 # Native calls and shared memory need unsafe.
        - G104 # errcheck covers it.
        - G115 # X11, D-Bus and C fix the widths of their integers.
        - G204 # Starting the programs that the user names is the job,
        - G702
        - G304 # and so is opening their files.
        - G703
    nolintlint:
      require-explanation: true
      require-specific: true
      # Some apply on one system only.
      allow-unused: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Tests use seeded randomness, dummy secrets and executable scratch files.
      - path: _test\.go
        linters: [gosec]

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
