version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - unconvert
    - revive
  settings:
    # The Ruby libraries reach the operating system only through the effect handler.
    depguard:
      rules:
        libraries:
          list-mode: lax
          files:
            - "**/modules/**"
            - "!**/modules/effects/**"
            - "!**/modules/mcp/**"
            - "!$test"
          allow: [net/netip$, net/textproto$, net/url$]
          deny:
            - {pkg: os, desc: use the effect handler}
            - {pkg: net, desc: use the effect handler}
            - {pkg: syscall, desc: use the effect handler}
            - {pkg: golang.org/x/sys, desc: use the effect handler}
            - {pkg: io/ioutil, desc: use the effect handler}
            - {pkg: crypto/rand, desc: use the effect handler's Random}
            - {pkg: github.com/adjutant/adjutant/modules/effects, desc: use the interpreter's own handler}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local|LoadLocation)$', msg: use the effect handler's clock}
        - {pattern: '^filepath\.(Abs|EvalSymlinks|Glob|Walk|WalkDir)$', msg: use the effect handler}
        - {pattern: '^fmt\.Print(f|ln)?$', msg: use Call.Print}
        # rt's Raw… names skip the labels. RawURLEncoding and the like are the standard library's.
        - {pattern: '\.Raw[A-Z]', pkg: '/internal/runtime/rt$', msg: read values through Call's accessors}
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
    rules:
      - {linters: [forbidigo], path-except: ^modules/}
      - {linters: [forbidigo], path: '^modules/(effects|mcp)/|_test\.go$'}
      # A quick form is only given unlabelled values: see rt.QuickFunc.
      - {linters: [forbidigo], path: '^modules/internal/core/\w+/quick\.go$', text: accessors}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
