{{- /* Given a table's outputs for each of its mappings: the staged rows in the table's terms. */ -}}
{{range $i, $outputs := .}}{{if $i}}
    UNION ALL{{end}}
    SELECT s.ctid AS _row{{range $outputs}},
      {{.SQL}} AS {{name .Name}}{{end}}
    FROM pg_temp.vault_stage s
{{- end}}
