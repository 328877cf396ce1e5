version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - unconvert
    - revive
  settings:
    revive:
      rules:
        - name: package-comments
        - name: exported
        - name: indent-error-flow
        - name: superfluous-else
        - name: receiver-naming
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
