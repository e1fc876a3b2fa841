package: api
output: client.gen.go
generate:
  client: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  exclude-tags: [confluent]
  user-templates:
    client.tmpl: codegen/client.tmpl
    client-with-responses.tmpl: "{{/* client.tmpl decodes the replies */}}{{\"\"}}\n"
