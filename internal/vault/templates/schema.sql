{{/* Given the name of a schema that is missing. */ -}}
CREATE SCHEMA IF NOT EXISTS {{name .}};
