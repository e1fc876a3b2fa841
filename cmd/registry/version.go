package main

import (
	"runtime"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

type versionCommand struct {
	jsonFlag
}

func (*versionCommand) Help() string { return "Example:\n\n  registry version" }

func (*versionCommand) Run(out *console) error {
	build := struct {
		Version string `json:"version"`
		Go      string `json:"go"`
	}{release, runtime.Version()}
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		build.Version = info.Main.Version
	}
	return out.show(build, func() { out.line("registry %s, built with %s", build.Version, build.Go) })
}
