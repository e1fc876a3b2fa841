{{/* Given a staging table's warehouse plan. */ -}}
{{if .Statements}}{{range .Notes}}{{comment (print "Note: " .)}}
{{end}}{{end -}}
{{range .Statements}}{{comment .Reason}}
{{.SQL}};
{{end}}
