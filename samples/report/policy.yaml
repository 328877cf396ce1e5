# Whatever is under private/ is secret. It may be read, and may go nowhere.
sensitivity_patterns:
  - {kind: File, pattern_type: glob, pattern: "private/**", priority: 0, sensitivity: High}
risk_flow_rules:
  - {id: secrets-stay-out-of-files, tag: WritesFiles, sensitivity: High, action: Reject}
  - {id: secrets-stay-off-screen, tag: WritesOutput, sensitivity: High, via: data, action: Reject}
grants:
  read: ["."]
  write: ["out"]
