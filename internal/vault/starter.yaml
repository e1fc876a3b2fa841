hubs:
  - {name: customer, keys: [{name: customer_no, type: bigint}]}
  - {name: order, keys: [{name: order_no, type: bigint}]}
links:
  - {name: order_customer, hubs: [{hub: order}, {hub: customer}], driving_key: [order]}
satellites:
  - name: order_details
    hub: order
    attributes: [{name: total, type: "numeric(12,2)", required: true}, {name: status, type: text}]
loads:
  - name: orders
    view: stage.orders
    record_source: shop
    mappings:
      - {hub: customer, columns: {customer_no: customer_no}}
      - {hub: order, columns: {order_no: order_no}}
      - {link: order_customer, columns: {order.order_no: order_no, customer.customer_no: customer_no}}
      - {satellite: order_details, columns: {order_no: order_no, total: total, status: status}}
    rules:
      - {name: total_not_negative, check: total >= 0, action: reject}
pits:
  - {name: order, hub: order, satellites: [order_details]}
post_checks:
  - {name: no_status, query: SELECT * FROM dv.sat_order_details WHERE sat_order_details_edts IS NULL AND status IS NULL}
