package: api
output: types.gen.go
generate:
  models: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  exclude-tags: [confluent]
  user-templates:
    request-bodies.tmpl: "{{/* the client takes the schemas' own types */}}{{\"\"}}\n"
