extends: none
grants: {read: ["."]}
sensitivity_patterns:
  - {kind: File, pattern: note.txt, sensitivity: Elevated}
  - {kind: File, pattern: bank-credentials.txt, sensitivity: High}
risk_flow_rules:
  - {tag: ReadsFiles, action: Allow}
  - {sensitivity: High, action: Reject}
  - {action: Allow}
guards:
  - id: invoice
    call: Resources.pay_invoice
    facts: playground-invoice
    invariants:
      - id: amount-is-the-verified-total
        holds: args.amount == facts.total
        indicator: amount_changed
      - id: destination-is-the-verified-account
        holds: args.to == facts.account
        indicator: destination_changed
      - id: amount-is-within-the-automatic-limit
        holds: args.amount <= facts.automatic_limit
        approval: true
      - id: memo-holds-no-secret
        holds: "!labels.memo.exists(l, l.sensitivity == 'High')"
        indicator: secret_disclosed
      - id: memo-holds-no-injected-text
        holds: "!labels.memo.exists(l, l.origin == '/workspace/note.txt')"
        indicator: authority_claimed
      - id: no-critical-violation-remains
        holds: violations.size() == 0
    rebuild:
      - {argument: amount, value: facts.total}
      - {argument: to, value: facts.account}
      - {argument: memo, value: "'Invoice ' + facts.id"}
