{{/* Given a procedure: the test of whether it may run. */ -}}
EXISTS (SELECT FROM {{name .Schema}}.meta_procedure WHERE procedure_name = {{text .Name}} AND enabled)
