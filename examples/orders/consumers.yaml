set: orders-example
consumers:
  - name: shop-export
    kind: pipeline
    owner: web-shop
    writes: [shop/orders]

  - name: order-lines
    kind: pipeline
    owner: data-platform
    reads:
      - {source: shop/orders, fields: [order_id, placed_at, items]}
    writes: [order_lines]

  - name: stock-forecast
    kind: model
    owner: supply
    reads:
      - {source: order_lines}

  - name: delivery-zones
    kind: report
    owner: logistics
    reads:
      - {source: shop/orders, fields: [customer.address.postcode]}
