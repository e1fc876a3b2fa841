package main

import (
	"github.com/alecthomas/kong"

	"schemaregistry/internal/suggest"
)

// choiceHint suggests a value for a flag that was given none of its choices.
func choiceHint(parsed *kong.Context) string {
	for _, flag := range parsed.Flags() {
		if flag.Enum == "" {
			continue
		}
		if given, ok := parsed.FlagValue(flag).(string); ok && !flag.EnumMap()[given] {
			return suggest.Hint(given, flag.EnumSlice())
		}
	}
	return ""
}
