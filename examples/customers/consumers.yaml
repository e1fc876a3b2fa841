set: customers-example
consumers:
  - name: campaign-audience
    kind: pipeline
    owner: marketing
    reads:
      - {source: crm/customers, fields: [e_mail, newsletter]}
