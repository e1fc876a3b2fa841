// Package migrations holds the SQL that creates and upgrades a registry's database.
// A released migration is never edited: a change is a new file, in both folders.
package migrations

import "embed"

// Files has a folder of goose migrations for each kind of database.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
