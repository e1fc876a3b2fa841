schema: dv

hubs:
  - {name: shipment, keys: [{name: shipment_no, type: bigint}]}
  - {name: carrier, keys: [{name: carrier_code, type: varchar(10)}]}

links:
  # A shipment has one carrier at a time, so a new link replaces the old one.
  - {name: shipment_carrier, hubs: [{hub: shipment}, {hub: carrier}], driving_key: [shipment]}

satellites:
  - name: shipment_details
    hub: shipment
    attributes:
      - {name: weight_kg, type: "numeric(8,1)", required: true}
      - {name: status, type: text}
  - name: carrier_details
    hub: carrier
    attributes:
      - {name: name, type: text}

loads:
  - name: carriers
    view: stage.carriers
    record_source: contracts
    mappings:
      - {hub: carrier, columns: {carrier_code: code}}
      - {satellite: carrier_details, columns: {carrier_code: code, name: name}}
  - name: shipments
    view: stage.v_shipments
    record_source: dispatch
    mappings:
      - {hub: shipment, columns: {shipment_no: shipment_no}}
      - {hub: carrier, columns: {carrier_code: carrier}}
      - {link: shipment_carrier, columns: {shipment.shipment_no: shipment_no, carrier.carrier_code: carrier}}
      - {satellite: shipment_details, columns: {shipment_no: shipment_no, weight_kg: weight_kg, status: status}}
    rules:
      - {name: has_weight, check: "weight_kg > 0", action: reject}
      - {name: known_status, check: "status IN ('packed', 'sent', 'delivered')", action: incident}

pits:
  - {name: shipment, hub: shipment, satellites: [shipment_details]}

post_checks:
  - name: carrier_without_contract
    query: SELECT carrier_code FROM dv.hub_carrier LEFT JOIN dv.sat_carrier_details USING (hub_carrier_hsk) WHERE name IS NULL
