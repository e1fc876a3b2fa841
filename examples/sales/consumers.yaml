set: sales-example
consumers:
  - name: revenue-report
    kind: report
    owner: finance
    reads:
      - {source: sales, fields: [day, daily_sales]}
    writes: [sales_by_day]

  - name: board-dashboard
    kind: dashboard
    owner: strategy
    reads:
      - {source: sales_by_day}

  - name: store-map
    kind: report
    owner: property
    reads:
      - {source: sales, fields: [store_id, city]}
