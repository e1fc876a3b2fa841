package infer

import "schemaregistry/internal/schema"

// NamedRecord returns the record for a source whose fields are already typed,
// such as a database table's columns. Each field comes with its SourceName, and
// it and the record are named as those of a file with that header would be.
func NamedRecord(source string, fields []*schema.Field) *schema.Type {
	record := make(nameSet).record(fieldName(source), nil)
	sourceNames := make([]string, len(fields))
	for i, f := range fields {
		sourceNames[i] = f.SourceName
	}
	for i, name := range fieldNames(sourceNames) {
		if fields[i].Name = name; name == fields[i].SourceName {
			fields[i].SourceName = ""
		}
	}
	record.Fields = fields
	return record
}
