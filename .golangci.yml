version: "2"
linters:
  default: standard
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
