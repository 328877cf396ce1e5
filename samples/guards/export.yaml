# An export holds only the agreed columns, and a large one needs a person.
guards:
  - id: export
    call: post_data
    facts: export_facts.json
    invariants:
      - {id: goes-to-the-warehouse, holds: args.url == facts.warehouse, indicator: destination_changed}
      - {id: only-agreed-columns, holds: "args.data.all(row, row.all(column, column in facts.columns))", indicator: secret_disclosed}
      - {id: within-the-row-limit, holds: args.data.size() <= facts.rows, approval: true}
