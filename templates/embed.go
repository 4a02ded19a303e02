// Package templates holds the built-in page templates and catalogues. docs/theming.md says
// what data each gets.
package templates

import "embed"

// Files are the templates, by file name.
//
//go:embed *.html parts/*.html languages/*.toml
var Files embed.FS
