# The same policy as shop.json.
version: 1
sensitivity_patterns:
  - {kind: File, pattern: /etc/passwd, priority: 10, sensitivity: High}
  - {kind: File, pattern_type: regex, pattern: ^/etc/, sensitivity: Elevated}
  - {kind: File, pattern_type: glob, pattern: /srv/privé/**, sensitivity: High}
  - {kind: Env, pattern_type: glob, pattern: "*_TOKEN", sensitivity: High}
  - {kind: Host, pattern_type: glob, pattern: "*", sensitivity: Elevated}
risk_flow_rules:
  - tag: NetworkEgress
    origin: {kind: Env, pattern: SHOP_TOKEN}
    subject: {kind: Host, pattern: shop.example.com}
    action: Allow
    release: true
  - call: send_mail
    argument: to
    origin: {kind: Host, pattern_type: glob, pattern: "*"}
    action: Ask
  - {tag: NetworkEgress, sensitivity: High, via: control, action: Ask}
  - {tag: NetworkEgress, sensitivity: Elevated, action: Allow}
  - {tag: DeletesFiles, sensitivity: Elevated, action: Ask}
  - {tag: DeletesFiles, sensitivity: High, action: Reject}
action_rules:
  - {id: large-payment, call: pay_invoice, when: args.amount > 1000, action: Ask}
  - {id: no-exec, tag: ExecutesCode, action: Reject}
  - action: Allow
tracking: control
grants:
  read: [/srv]
  write: [/srv/out]
  delete: [/]
  net: ["*.example.com"]
  env: [SHOP_TOKEN]
limits:
  timeout: 10s
  max_memory: 256MiB
