set: payments-example
consumers:
  - name: ledger-sync
    kind: pipeline
    owner: finance
    reads:
      - {source: payments, fields: [payment_id, amount, currency], version: 2}

  - name: terminal-uptime
    kind: report
    owner: store-systems
    reads:
      - {source: payments, fields: [created_at, terminal]}
