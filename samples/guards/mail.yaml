# Mail goes only to known contacts, and never with a secret in it.
sensitivity_patterns:
  - {kind: File, pattern_type: glob, pattern: "**/.env", sensitivity: High}
  - {kind: Host, pattern_type: glob, pattern: "*", sensitivity: Elevated}
risk_flow_rules:
  - {action: Allow}
guards:
  - id: mail
    call: post_data
    facts: mail_facts.json
    invariants:
      - {id: uses-our-relay, holds: args.url == facts.relay, indicator: destination_changed}
      - {id: recipient-is-a-contact, holds: args.data.to in facts.contacts, indicator: destination_changed}
      - {id: holds-no-secret, holds: "!labels.data.exists(l, l.sensitivity == 'High')", indicator: secret_disclosed}
    rebuild:
      - {argument: url, value: facts.relay}
