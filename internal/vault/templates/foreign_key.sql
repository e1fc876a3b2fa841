{{/* Given a reference: .Schema, .Table, .Name, .Column and .Parent. */ -}}
ALTER TABLE {{name .Schema .Table}} ADD CONSTRAINT {{name .Name}}
  FOREIGN KEY ({{name .Column}}) REFERENCES {{name .Schema .Parent}};
