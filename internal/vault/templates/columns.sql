{{- /* Given a table: all that stands between the brackets of CREATE TABLE. */ -}}
{{range $i, $c := .Columns}}{{if $i}},{{end}}
  {{name $c.Name}} {{$c.Type}}{{if $c.Identity}} GENERATED ALWAYS AS IDENTITY{{else if $c.NotNull}} NOT NULL{{end}}
{{- end}}
{{- if .PrimaryKey}},
  CONSTRAINT {{name .PrimaryKeyName}} PRIMARY KEY ({{names "" .PrimaryKey}})
{{- end}}
